export const modelFormats = ['model', 'onnx', 'sql', 'html', 'pdf'] as const
/** The formats that a model can be exported in. */
export type ModelFormat = (typeof modelFormats)[number]

export const modelFormatNames: Record<ModelFormat, string> = {
  model: 'Model file',
  onnx: 'ONNX',
  sql: 'SQL query',
  html: 'Report as a web page',
  pdf: 'Report as PDF'
}

export const sqlDialects = ['sqlite', 'postgresql', 'spark'] as const
export type SqlDialect = (typeof sqlDialects)[number]

export const sqlDialectNames: Record<SqlDialect, string> = {
  sqlite: 'SQLite',
  postgresql: 'PostgreSQL',
  spark: 'Spark SQL'
}

/** Removes known extensions, so that churn.csv.gz gives "churn". Used for default table and file names. */
export function stemOf(fileName: string): string {
  return fileName.replace(/(\.(csv|tsv|txt|tab|dat|xlsx|parquet|libsvm|svm|gz|zip|json))+$/i, '') || fileName
}
