// Swagger UI on this site's schema. With no validator, it calls no other host.
SwaggerUIBundle({
  url: new URL("../schema/", location).href,
  dom_id: "#browser",
  deepLinking: true,
  validatorUrl: null,
});
