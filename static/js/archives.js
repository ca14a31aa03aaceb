// Asks whether an archive would be taken, then shows how far its upload has come. `fetch` cannot tell.

import { failure, report } from "./requests.js";

const form = document.getElementById("archive");
const { offline } = document.getElementById("toast").dataset;

form?.addEventListener("submit", (event) => {
  event.preventDefault();
  const [bar, button] = ["progress", "button"].map((name) => form.querySelector(name));
  const fail = (error) => {
    [bar.hidden, button.disabled] = [true, false];
    report(form, error);
  };
  const send = (method, url, body, then) => {
    const request = new XMLHttpRequest();
    request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
    request.onerror = () => fail(new Error(offline));
    request.onload = () => {
      if (request.status < 300) return then(request.responseText);
      const headers = new Headers({ "Content-Type": request.getResponseHeader("Content-Type") });
      fail(failure({ status: request.status, headers }, request.responseText));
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
