// Finds which models a request is about, so that its result is never shown for another model.

/** The fields of a request's input that hold model ids. */
interface ModelFields {
  modelId?: number
  modelIds?: number[]
  otherId?: number
  olderId?: number
  scoring?: { modelId: number }
}

/** The input of a request about one particular model. */
export type AboutModel = { modelId: number } | { scoring: { modelId: number } }

/** Two inputs have the same key if they name the same models in the same order. The key is null if they name none. */
export function modelKeyOf(input: unknown): string | null {
  const { modelId, modelIds = [], otherId, olderId, scoring } = (input ?? {}) as ModelFields
  const ids = [modelId, otherId, olderId, scoring?.modelId, ...modelIds].filter((id) => id !== undefined)
  return ids.length > 0 ? ids.join() : null
}
