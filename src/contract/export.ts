import { z } from 'zod'
import { modelFormats, sqlDialects } from '#presentation/model-formats'
import { fileHandle } from './app'
import { id, takes } from './endpoint'
import type { ModelSummary } from './models'

const sql = z.object({
  dialect: z.enum(sqlDialects),
  table: z.string().max(1000),
  note: z.boolean().optional(),
  naturalTypes: z.boolean().optional()
})
const onnx = z.object({ doubles: z.boolean() }).optional()

export const exportContract = {
  /** Asks where to save, and returns the file's name. Returns null if the user closes the dialog. */
  'export.model': takes(z.object({ modelId: id, format: z.enum(modelFormats), sql, onnx })).returns<
    string | null
  >(),
  'export.sql': takes(z.object({ modelId: id, sql })).returns<string>(),
  /** Lists the columns that an export may read differently from Margin, and the values that they must contain. */
  'export.caveats': takes(z.object({ modelId: id, format: z.enum(modelFormats), sql, onnx })).returns<
    string[]
  >(),
  'export.command': takes(z.object({ modelId: id })).returns<{ line: string; caveats: string[] }>(),
  /** Writes a dataset's rows as plain CSV. It asks where to save, as "export.model" does. */
  'export.dataset': takes(z.object({ versionId: id, name: z.string() })).returns<string | null>(),
  /** Adds a model file to the library, as a model with no dataset. */
  'model.import': takes(z.object({ file: fileHandle })).returns<ModelSummary>()
}
