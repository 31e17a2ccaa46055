// Opening an invitation takes the seat. A chat program that fetches the link for a preview runs no
// script, and so takes none.

document.getElementById("join")?.requestSubmit();
