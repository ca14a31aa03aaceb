// Shows pushes, and opens what they are about. It handles no request, and so stores no page.

addEventListener("install", () => skipWaiting());

addEventListener("push", (event) => {
  const { kind, title, body, url, icon, tag, language, direction, created_at } = event.data.json();
  event.waitUntil(
    registration.showNotification(title, {
      body,
      tag,
      // A conversation's last notice may be hours old, and the one that replaces it must be heard.
      renotify: kind === "message",
      icon: icon ?? "{{ look.icon_url or 'img/icon-192.png'|static }}",
      lang: language,
      dir: direction,
      timestamp: Date.parse(created_at),
      data: { url },
    }),
  );
});

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(show(new URL(event.notification.data.url, location.origin).href, event.notification.tag));
});

// A window that shows something else is left alone, since somebody may be writing in it.
async function show(url, tag) {
  const windows = await clients.matchAll({ type: "window", includeUncontrolled: true });
  // A conversation's page gets its new messages, wherever in it the address points.
  const there = windows.find((each) => (tag.startsWith("message:") ? each.url.split(/[?#]/)[0] : each.url) === url);
  return there ? there.focus() : clients.openWindow(url);
}

// The browser has replaced or dropped its subscription. Not all browsers say so, so pages check too.
addEventListener("pushsubscriptionchange", (event) => event.waitUntil(renew()));

addEventListener("message", (event) => {
  const [page] = event.ports;
  event.waitUntil(renew().then((renewed) => page.postMessage(renewed), () => page.postMessage({ failed: true })));
});

// Of two renewals at once, one could end the subscription that the other has just made.
let renewal;
const renew = () => (renewal ??= subscribeAgain().finally(() => (renewal = null)));

/** Resolves to the new endpoint and the list of devices, or to neither if push is off by choice. */
async function subscribeAgain() {
  const address = "{{ url('renew_push') }}";
  const headers = { "HX-Request": "true" };
  const asked = await fetch(address, { headers });
  if ([401, 403, 404].includes(asked.status)) return {};
  const { key, token, lapsed } = await asked.json();
  // The browser may still hold the one that its service has given up.
  if (lapsed) await (await registration.pushManager.getSubscription())?.unsubscribe();
  // It gives the present subscription, if there is one.
  const made = await registration.pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
  const body = new URLSearchParams({ csrfmiddlewaretoken: token, endpoint: made.endpoint, ...made.toJSON().keys });
  const answer = await fetch(address, { method: "POST", headers, body });
  if (!answer.ok) throw new Error(`The site answered ${answer.status}.`);
  return { endpoint: made.endpoint, devices: await answer.text() };
}
