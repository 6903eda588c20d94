import type { Model } from '#core/pipeline/model'
import { affectNewRows } from '#core/steps/for-prediction'
import type { Work } from '#core/work'
import { onnxCaveats } from '#files/export/caveats'
import { sqlCaveats } from '#files/export/sql/caveats'
import { modelAsPage } from '#files/export/page'
import type { OnnxOptions } from '#files/export/onnx/onnx'
import { modelAsSql, type SqlOptions } from '#files/export/sql/sql'
import type { ModelDocument } from '#files/model-file/document'
import { encodeSharedModelFile } from '#files/model-file/model-file'
import type { ModelFormat } from '#presentation/model-formats'
import type { Evaluator } from '../evaluate'
import { composeReport } from './report'

/** The inputs of an export. `document` and `data` are lazy, because evaluations can take minutes. */
export interface ExportSource {
  model: Model
  sql: SqlOptions
  onnx?: OnnxOptions
  document(): Promise<ModelDocument>
  /** Returns null for a model without its training data. */
  data(): Promise<Evaluator | null>
  warmStarted: boolean
}

async function exportReport(source: ExportSource, work: Work): Promise<string> {
  return composeReport(await source.document(), await source.data(), work, source.warmStarted)
}

/** The function that produces each format. For a PDF it returns the HTML report, which the window then prints. */
export const modelExports = {
  model: async ({ document }) => encodeSharedModelFile(await document()),
  // The ONNX writer's library is slow to load, and would delay every command.
  onnx: async ({ model, onnx }) => (await import('#files/export/onnx/onnx')).modelAsOnnx(model, onnx),
  sql: ({ model, sql }) => modelAsSql(model, sql),
  page: async ({ document }) => modelAsPage(await document()),
  html: exportReport,
  pdf: exportReport
} satisfies Record<
  ModelFormat,
  (source: ExportSource, work: Work) => string | Uint8Array | Promise<string | Uint8Array>
>

/** Lists the ways in which an export may score a table differently from Margin. */
export function exportCaveats(
  format: ModelFormat,
  document: ModelDocument,
  { sql, onnx }: Pick<ExportSource, 'sql' | 'onnx'>
): string[] {
  const { model } = document
  if (format === 'sql') return [...stepsCaveats(document), ...sqlCaveats(model, sql.dialect)]
  if (format === 'onnx') return [...stepsCaveats(document), ...onnxCaveats(model, onnx?.doubles ?? false)]
  return format === 'page' ? stepsCaveats(document) : []
}

function stepsCaveats({ steps }: ModelDocument): string[] {
  if (!steps || !affectNewRows(steps.steps)) return []
  return ['It does not run the dataset’s steps, so give it rows that have been through them.']
}
