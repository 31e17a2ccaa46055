// Calls to the site. The other end is ladder/editor/calls.py.

const PATIENCE_MS = 30_000;

/** Why a call failed. `kind` is "offline", "signed-out" or "refused". */
export class Trouble extends Error {
  constructor(kind, message) {
    super(message);
    this.kind = kind;
  }
}

const pause = (ms) => new Promise((done) => setTimeout(done, ms));

/** GET, or POST if there is a body. Gives the answer, or throws a Trouble. */
export async function call(url, body) {
  // From the cookie each time, since signing in again in another tab changes it.
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
  const post = body && { method: "POST", headers: { "X-CSRFToken": token }, body: JSON.stringify(body) };
  let response;
  try {
    response = await fetch(url, { ...post, redirect: "manual", signal: AbortSignal.timeout(PATIENCE_MS) });
    if (response.ok) return await response.json();
  } catch {
    throw new Trouble("offline", "The site cannot be reached.");
  }
  const { refusal } = await response.json().catch(() => ({}));
  const { status, type } = response;
  if (type === "opaqueredirect" || status === 401 || (status === 403 && !refusal)) {
    throw new Trouble("signed-out", refusal ?? "Your session has ended.");
  }
  if (refusal) throw new Trouble("refused", refusal);
  throw new Trouble(status >= 500 ? "offline" : "refused", `The site answered with error ${status}.`);
}

/** Ask again until `isLast` accepts the answer. It waits out a restart or a lost connection. */
export async function poll(url, isLast, { signal, interrupted }) {
  for (let wait = 100; ; wait = Math.min(wait * 1.15, 1000)) {
    await pause(wait);
    signal.throwIfAborted();
    const answer = await call(url).catch((trouble) => trouble);
    signal.throwIfAborted();
    if (answer.kind === "offline") interrupted();
    else if (answer instanceof Trouble) throw answer;
    else if (isLast(answer)) return answer;
  }
}
