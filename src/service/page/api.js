// Talks to the service, and asks for its token when it wants one.

let asking = null;

function askForToken() {
  const dialog = document.getElementById("token");
  const input = dialog.querySelector("input");
  asking ??= new Promise((resolve, reject) => {
    dialog.querySelector(".error").textContent = sessionStorage.token ? "That token was refused." : "";
    dialog.returnValue = input.value = "";
    dialog.onclose = () => {
      asking = null;
      if (!dialog.returnValue) return reject(new Error("this service needs its token"));
      sessionStorage.token = input.value.trim();
      return resolve();
    };
    dialog.showModal();
  });
  return asking;
}

// A header holds bytes, each as one character.
const asBytes = (text) => String.fromCharCode(...new TextEncoder().encode(text));

// Unlike `detail`, these words name no file: the page has only the one puzzle.
function refusalOf({ detail, place, cause, code, field, position, choices }, status) {
  const words = [place, cause ?? detail].filter(Boolean).join(": ");
  return Object.assign(new Error(words), { status, code, field, position, choices });
}

// A refusal is thrown as an error with its `status`, `code`, `field`, `position` and `choices`.
// If the service did not answer, the error has `isUnanswered`.
export async function call(method, path, body, { signal, mayAsk = true } = {}) {
  for (;;) {
    const token = sessionStorage.token;
    const headers = token ? { Authorization: `Bearer ${asBytes(token)}` } : {};
    const [response, answer] = await fetch(path, { method, headers, signal, body: body && JSON.stringify(body) })
      .then(async (given) => [given, await given.json()])
      .catch(() => Promise.reject(Object.assign(new Error("the service does not answer"), { isUnanswered: true })));
    if (response.ok) return answer;
    if (response.status !== 401 || !mayAsk) throw refusalOf(answer, response.status);
    if (token === sessionStorage.token) await askForToken();
  }
}

export const post = (route, body, options) => call("POST", `/v1/${route}`, body, options);
export const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));
