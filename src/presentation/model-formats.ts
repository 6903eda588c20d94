import type { ModelFacts } from '#core/pipeline/facts'
import { counted } from '#core/phrases'

export const modelFormats = ['model', 'onnx', 'sql', 'html', 'pdf'] as const
/** The forms in which a model leaves Margin. */
export type ModelFormat = (typeof modelFormats)[number]

export const modelFormatNames: Record<ModelFormat, string> = {
  model: 'Model file',
  onnx: 'ONNX',
  sql: 'SQL query',
  html: 'Report as a web page',
  pdf: 'Report as PDF'
}

/** What an export gives away of the training data. */
export function disclosureOf(
  format: ModelFormat,
  { kernel, supportVectors, features }: Pick<ModelFacts, 'kernel' | 'supportVectors' | 'features'>
): string {
  if (format === 'model' && features.some(({ type }) => type === 'text'))
    return `It holds every word of the training texts, and which of them are in each of ${counted(supportVectors, 'support vector')}. Share it only with those who may see them.`
  if (format === 'html' || format === 'pdf')
    return 'It names the columns, levels and classes, and any chart of rows shows their values.'
  if (format !== 'model' && kernel.kind === 'linear')
    return 'It holds weights, medians and the names of levels, but no row of the training data.'
  return `It holds ${counted(supportVectors, 'support vector')}, and support vectors are rows of the training data. Share it only with those who may see them.`
}

export const sqlDialects = ['sqlite', 'postgresql', 'spark'] as const
export type SqlDialect = (typeof sqlDialects)[number]

export const sqlDialectNames: Record<SqlDialect, string> = {
  sqlite: 'SQLite',
  postgresql: 'PostgreSQL',
  spark: 'Spark SQL'
}

/** A kernel model's query lists every support vector, and has a column for each pair of classes. */
export const sqlKernelLimits = { supportVectors: 10_000, numbers: 500_000, classes: 50, features: 1500 }

/** "churn" for churn.csv.gz: what a table or a file made from this one is called at first. */
export function stemOf(fileName: string): string {
  return fileName.replace(/(\.(csv|tsv|txt|tab|dat|xlsx|parquet|libsvm|svm|gz|zip|json))+$/i, '') || fileName
}
