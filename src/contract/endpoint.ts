import { z } from 'zod'
import type { ErrorExtras } from '#core/errors'

/** One request that the window can make. `Update` is what it sends back while it still runs. */
export interface Endpoint<Schema extends z.ZodType = z.ZodType, Output = unknown, Update = unknown> {
  input: Schema
  /** Never set at run time. It exists only for type inference. */
  types?: { output: Output; update: Update }
}

/** Declares an endpoint, as in `takes(schema).returns<Output>()`. */
export function takes<Schema extends z.ZodType>(
  input: Schema
): { returns<Output = void, Update = never>(): Endpoint<Schema, Output, Update> } {
  return { returns: () => ({ input }) }
}

export const id = z.number().int().positive()

export interface Failure extends ErrorExtras {
  code: string
  message: string
}

/** The result of a request or a job. */
export type Reply<Value> = { ok: true; value: Value } | { ok: false; failure: Failure }
