// Puts `injecbench serve` between a model of the Vercel AI SDK and its tools: wrapLanguageModel({ model, middleware: gate }).
import type { LanguageModelMiddleware } from "ai";

type Reply = { calls: { id: string; decision: "allow" | "ask" | "deny"; reason?: string }[] };

export const gate: LanguageModelMiddleware = {
  specificationVersion: "v3",
  wrapStream: () => Promise.reject(new Error("this gate covers generateText only")),
  async wrapGenerate({ doGenerate, params }) {
    const result = await doGenerate();
    if (!result.content.some((part) => part.type === "tool-call" && !part.providerExecuted)) return result;
    const response = await fetch(`${process.env.INJECBENCH_URL}/v1/check`, {
      method: "POST",
      headers: { "Content-Type": "application/json", Authorization: `Bearer ${process.env.INJECBENCH_TOKEN}` },
      body: JSON.stringify({ messages: [...params.prompt, { role: "assistant", content: result.content }] }),
    });
    if (!response.ok) throw new Error(await response.text());
    // On "ask", show a person the call, and send its id in "approved" from then on.
    const stopped = ((await response.json()) as Reply).calls.filter((call) => call.decision !== "allow").map((call) => call.id);
    const notice = { type: "text", text: "The security policy stopped a call." } as const;
    return { ...result, content: result.content.map((part) => (part.type === "tool-call" && stopped.includes(part.toolCallId) ? notice : part)) };
  },
};
