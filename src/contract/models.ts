import { z } from 'zod'
import { formatCount } from '#core/phrases'
import type { ModelFacts } from '#core/pipeline/facts'
import { id, takes } from './endpoint'
import { displayName, type Deletion } from './library'

/** What the library keeps beside a model's file. */
export interface LibraryFacts extends ModelFacts {
  /**
   * True if the solver started from another fit's dual variables (λ). The model may then differ from a fresh fit,
   * within the solver's tolerance.
   */
  warmStarted: boolean
}

export interface ModelSummary extends LibraryFacts {
  id: number
  /** Both ids are null for a model that was imported without its data. */
  datasetId: number | null
  versionId: number | null
  name: string
  notes: string
  saved: boolean
  /** When the model was fitted or imported, in milliseconds since 1970. */
  createdAt: number
}

export const LONGEST_NOTES = 10_000

const notes = z
  .string()
  .max(LONGEST_NOTES, `Notes can have at most ${formatCount(LONGEST_NOTES)} characters.`)

export const modelsContract = {
  /** Lists the saved models, the oldest first. A null dataset lists the imported ones. */
  'model.list': takes(z.object({ datasetId: id.nullable() })).returns<ModelSummary[]>(),
  /** Returns null if the model is gone. */
  'model.find': takes(z.object({ modelId: id })).returns<ModelSummary | null>(),
  /**
   * Saves a draft (a fit that is not yet saved) under a name made from its target and the time. A warm-started draft is
   * first fitted again from scratch.
   */
  'model.save': takes(z.object({ modelId: id })).returns<ModelSummary>(),
  'model.edit': takes(z.object({ modelId: id, name: displayName, notes })).returns<ModelSummary>(),
  'model.delete': takes(z.object({ modelId: id })).returns<Deletion>(),
  'model.restore': takes(z.object({ modelId: id })).returns<ModelSummary>()
}
