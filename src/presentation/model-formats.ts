export const modelFormats = ['model', 'page', 'onnx', 'sql', 'html', 'pdf'] as const
/** The formats that a model can be exported in. */
export type ModelFormat = (typeof modelFormats)[number]

export const modelFormatNames: Record<ModelFormat, string> = {
  model: 'Model file',
  page: 'Page that scores rows',
  onnx: 'ONNX',
  sql: 'SQL query',
  html: 'Report as a web page',
  pdf: 'Report as PDF'
}

export function extensionOf(format: ModelFormat): string {
  if (format === 'model') return 'json'
  return format === 'page' ? 'html' : format
}

export const sqlDialects = ['sqlite', 'postgresql', 'spark', 'standard'] as const
export type SqlDialect = (typeof sqlDialects)[number]

export const sqlDialectNames: Record<SqlDialect, string> = {
  sqlite: 'SQLite',
  postgresql: 'PostgreSQL',
  spark: 'Spark SQL',
  standard: 'Standard SQL'
}

/** Removes known extensions, so that churn.csv.gz gives "churn". Used for default table and file names. */
export function stemOf(fileName: string): string {
  return fileName.replace(/(\.(csv|tsv|txt|tab|dat|xlsx|parquet|libsvm|svm|gz|zip|json))+$/i, '') || fileName
}
