// A socket to the screen node that comes back by itself.

const RETRY_MS = 500;
const SILENCE_MS = 3500; // the node says something every second

export function connect({ onMessage, onLoss }) {
  let socket;
  let watchdog;

  function open() {
    socket = new WebSocket(`ws://${location.host}/socket`);
    socket.onclose = lose;
    socket.onmessage = (event) => {
      expectMore();
      onMessage(JSON.parse(event.data));
    };
    expectMore();
  }

  function expectMore() {
    clearTimeout(watchdog);
    watchdog = setTimeout(lose, SILENCE_MS);
  }

  function lose() {
    clearTimeout(watchdog);
    socket.onclose = socket.onmessage = null;
    socket.close();
    onLoss();
    setTimeout(open, RETRY_MS);
  }

  open();
  return (report) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(report));
  };
}
