/** An embedder's own way to ask a model. It answers with the model's text. */
export type ModelFunction = (request: { prompt: string; model?: string; signal: AbortSignal }) => Promise<string>;
