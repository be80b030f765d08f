// The server that a client starts in the background.
import { serve } from "./server.js";

await serve(process.env, Number(process.env.BARBLESS_IDLE_SECONDS) || undefined);
// The client waits for this.
if (process.connected) process.disconnect();
