// Preloaded into third-party servers, which would otherwise listen on every interface. Giving `listen` a
// host would make it asynchronous, and some of them read their address straight after the call.
const { Server } = require("node:net");

const bind = Server.prototype._listen2;
if (!bind) throw new Error("This version of Node cannot be held to loopback this way.");
Server.prototype._listen2 = function (address, port, family, ...rest) {
  const isPipe = family === -1;
  return isPipe
    ? bind.call(this, address, port, family, ...rest)
    : bind.call(this, "127.0.0.1", port, 4, ...rest);
};
