// Preloaded into third-party servers, which would otherwise listen on every interface.
const { Server } = require("node:net");

const { listen } = Server.prototype;
Server.prototype.listen = function (port, ...rest) {
  const hasHost = typeof rest[0] === "string";
  if (typeof port === "object") return listen.call(this, { ...port, host: "127.0.0.1" }, ...rest);
  return listen.call(this, port, "127.0.0.1", ...rest.slice(hasHost ? 1 : 0));
};
