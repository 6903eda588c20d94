import { z } from 'zod'
import type { Explanation } from '#core/explain/explain'
import type { StrongestWords } from '#core/explain/words'
import type { PageRow } from '#core/explore/list-rows'
import type { FeatureValue } from '#core/features/preparation'
import { outputFormats } from '#core/table/output-formats'
import type { Cell } from '#core/table/table'
import { classPairSchema, featureValueSchema } from '#core/view/picture'
import { type VectorListing, vectorQuerySchema } from '#presentation/vector-listing'
import { id, takes } from './endpoint'

const index = z.number().int().min(0)
const machineRequest = z.object({ modelId: id, pair: classPairSchema })
const linesRequest = machineRequest.extend({
  lines: z.custom<Int32Array>((value) => value instanceof Int32Array)
})

/** One of the model's own rows, ready to be explained. */
export interface ModelRow {
  row: number
  record: FeatureValue[]
  actual: Cell
  use: 'training' | 'held out' | 'not used'
}

export const vectorsContract = {
  'vectors.list': takes(machineRequest.extend(vectorQuerySchema.shape)).returns<VectorListing>(),
  'vectors.page': takes(linesRequest.extend({ firstColumn: index, columnCount: index })).returns<PageRow[]>(),
  /** Asks where to save, and returns the file's name, or null. */
  'vectors.export': takes(linesRequest.extend({ format: z.enum(outputFormats) })).returns<string | null>(),
  'explain.words': takes(z.object({ modelId: id })).returns<StrongestWords[]>(),
  'explain.row': takes(z.object({ modelId: id, row: index })).returns<ModelRow>(),
  /** Explains a prediction without needing the dataset. `record` has a value for each feature, in the model's order. */
  'explain.record': takes(
    machineRequest.extend({ record: z.array(featureValueSchema) })
  ).returns<Explanation>()
}
