import type { Model } from '#core/pipeline/model'
import type { Work } from '#core/work'
import { modelAsOnnx } from '#files/export/onnx/onnx'
import { modelAsSql } from '#files/export/sql/sql'
import { encodeModelFile, type ModelDocument } from '#files/model-file/model-file'
import type { ModelFormat, SqlDialect } from '#presentation/model-formats'
import { composeReport, type TrainingData } from './report'

/** What an export may ask for. Each format asks only for what it needs, since evaluations can take minutes. */
export interface ExportSource {
  model: Model
  sql: { dialect: SqlDialect; table: string }
  document(): Promise<ModelDocument>
  /** Null for a model without its training data. */
  data(): Promise<TrainingData | null>
  warmStarted: boolean
}

const report = async ({ document, data, warmStarted }: ExportSource, work: Work): Promise<string> =>
  composeReport(await document(), await data(), work, warmStarted)

/** Each format's content. A PDF is the report, which the window then prints. */
export const modelExports = {
  model: async ({ document }) => encodeModelFile(await document()),
  onnx: ({ model }) => modelAsOnnx(model),
  sql: ({ model, sql }) => modelAsSql(model, sql),
  html: report,
  pdf: report
} satisfies Record<
  ModelFormat,
  (source: ExportSource, work: Work) => string | Uint8Array | Promise<string | Uint8Array>
>
