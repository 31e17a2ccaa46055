"""The REST API."""

from ladder.settings import variables

API_REQUESTS_A_MINUTE = variables.whole("ESCALERA_API_REQUESTS_A_MINUTE", 3000, least=0)

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "ladder.accounts.api_access.BearerToken",
        "ladder.accounts.api_access.ReadingSession",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["ladder.accounts.api_access.MembersOrPublicReading"],
    "DEFAULT_THROTTLE_CLASSES": ["ladder.accounts.api_access.RequestsAMinute"],
    "DEFAULT_PAGINATION_CLASS": "ladder.core.api.paging.NewestFirst",
    "DEFAULT_PARSER_CLASSES": [
        "ladder.core.api.inputs.JSONParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "ladder.core.api.schema.Schema",
    "EXCEPTION_HANDLER": "ladder.core.api.errors.answer_exception",
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Escalera API",
    "VERSION": "1",
    "DESCRIPTION": (
        "Upload bots, follow their matches and download the logs. Reading needs no account unless"
        " the site is private. To write, get a token from `POST tokens/` and send it as"
        " `Authorization: Bearer TOKEN`. The [guide](/docs/api/) has worked examples."
        " Back to [the site](/)."
    ),
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SCHEMA_PATH_PREFIX_TRIM": True,
    "SERVERS": [{"url": "/api/v1"}],
    "COMPONENT_SPLIT_REQUEST": True,
    "SORT_OPERATIONS": False,
    "SORT_OPERATION_PARAMETERS": False,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "POSTPROCESSING_HOOKS": ["drf_spectacular.hooks.postprocess_schema_enum_id_removal"],
    "APPEND_COMPONENTS": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
}
