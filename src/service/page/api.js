// Talks to the service, and asks for its token when it wants one.

let asking = null;

function askForToken() {
  const dialog = document.getElementById("token");
  const input = dialog.querySelector("input");
  dialog.querySelector(".error").textContent = sessionStorage.token ? "That token was refused." : "";
  asking ??= new Promise((resolve, reject) => {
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

async function send(method, path, body, signal) {
  for (;;) {
    const token = sessionStorage.token;
    const headers = token ? { Authorization: `Bearer ${token}` } : {};
    const response = await fetch(path, {
      method,
      headers,
      signal,
      body: body && JSON.stringify(body),
      keepalive: method === "DELETE",
    }).catch((error) => Promise.reject(signal?.aborted ? error : new Error("the service does not answer")));
    if (response.ok) return response;
    if (response.status !== 401) {
      const refusal = await response.json().catch(() => ({ detail: response.statusText }));
      throw Object.assign(new Error(refusal.detail.replace(/^request: /, "")), { place: refusal.place });
    }
    if (token === sessionStorage.token) await askForToken();
  }
}

export async function call(method, path, body, signal) {
  return (await send(method, path, body, signal)).json();
}

export const post = (route, body, signal) => call("POST", `/v1/${route}`, body, signal);

// EventSource cannot send a token, so the stream is read by hand.
export async function* events(path, signal) {
  const reader = (await send("GET", path, null, signal)).body.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const blocks = (text + chunk.value).split("\n\n");
    text = blocks.pop();
    for (const block of blocks) {
      const match = block.match(/^event: (\w+)\ndata: (.*)$/s);
      if (match) yield [match[1], JSON.parse(match[2])];
    }
  }
}
