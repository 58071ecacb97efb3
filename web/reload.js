// Only in the page of `make dev`: reloads it when Trunk has built it again.
const trunk = new WebSocket(`ws://${location.host}/.well-known/trunk/ws`);
trunk.addEventListener("message", ({ data }) => {
  if (JSON.parse(data).type === "reload") location.reload();
});
