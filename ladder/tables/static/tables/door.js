// Opening an invitation takes the seat. A chat program that fetches the link for a preview runs no
// script, and so takes none. Nor does a reload, which is how the page of a seat just left gets here.

const [arrival] = performance.getEntriesByType("navigation");
if (arrival.type === "navigate") document.getElementById("join")?.requestSubmit();
