// Asks whether an archive would be taken, then shows how far its upload has come. `fetch` cannot tell.

import { report } from "./requests.js";

const form = document.getElementById("archive");
const messages = document.getElementById("toast").dataset;

form?.addEventListener("submit", (event) => {
  event.preventDefault();
  const [bar, button] = ["progress", "button"].map((name) => form.querySelector(name));
  const fail = (message, status) => {
    [bar.hidden, button.disabled] = [true, false];
    report(form, { message, status });
  };
  const send = (method, url, body, then) => {
    const request = new XMLHttpRequest();
    request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
    request.onerror = () => fail(messages.offline);
    request.onload = () => {
      if (request.status < 300) return then(request.responseText);
      // The site refuses in one plain sentence. Anything else comes from a proxy on the way.
      const isSentence = request.getResponseHeader("Content-Type")?.startsWith("text/plain");
      fail(isSentence ? request.responseText : messages.failed, request.status);
    };
    request.open(method, url);
    request.setRequestHeader("HX-Request", "true");
    request.send(body);
  };

  form.querySelector("[role=alert]").replaceChildren();
  [bar.value, bar.hidden, button.disabled] = [0, false, true];
  const fields = new FormData(form);
  send("GET", `${form.action}?bytes=${fields.get("file").size}`, null, () =>
    send("POST", form.action, fields, (address) => location.assign(address)),
  );
});
