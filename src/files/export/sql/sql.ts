// Writes a model as one SELECT. The query is a chain of layers: prepared columns, kernel values, scores, and outputs.
import { MarginError, usage } from '#core/errors'
import { encodeRecords } from '#core/features/encode'
import { blocksOf, sourceColumns } from '#core/features/preparation'
import type { SourceColumn } from '#core/features/source-column'
import { formatCount, quoted } from '#core/phrases'
import type { Model } from '#core/pipeline/model'
import { uniqueNamer } from '#core/predict/unique-names'
import { predictedClasses } from '#core/tasks/fitted-target'
import { decisionOf, predictFromScores, outputsOf } from '#core/tasks/tasks'
import { describeModel } from '#presentation/model'
import { sqlKernelLimits } from '#core/svm/sql-limits'
import { type SqlDialect, sqlDialectNames } from '#presentation/model-formats'
import { refuseText } from '../layout'
import { sqlCaveats } from './caveats'
import { printDecision } from './decision'
import { MAX_COLUMNS, type NamedColumn } from './dialect'
import { dialectFor } from './dialects'
import { noteColumn } from './note'
import { machineScores } from './scores'

export interface SqlOptions {
  dialect: SqlDialect
  /** The table's name, optionally after a schema and a dot. */
  table: string
  /** If true, one more column names the cells that the query could not read. */
  note?: boolean
  /** If true, the user vouches that numbers and dates are not stored as text in the training file's notation. */
  naturalTypes?: boolean
}

/** Writes one SELECT that returns a table's columns and then the model's. */
export function modelAsSql(model: Model, { dialect, table, note, naturalTypes }: SqlOptions): string {
  refuseText(model.preparation, 'SQL')
  checkSize(model)
  const tablePath = table.split('.')
  if (tablePath.some((part) => part.trim() === ''))
    throw usage(`“${table}” is not a table’s name. Give one such as customers or sales.customers.`)

  const sources = sourceColumns(model.preparation)
  const sql = dialectFor(dialect, sources)
  if (sql.parsers && !naturalTypes) refuseRareNotation(sources)
  const scoring = machineScores(sql, model)
  const deciding = printDecision(sql, decisionOf(model), scoring, model.settings)
  const unusedName = uniqueNamer([model.fittedTarget.name, ...sources.map(({ name }) => name)])
  const outputs = outputNames(model).map((name, index): NamedColumn => [
    sql.identifier(unusedName(name)),
    deciding.outputs[index]
  ])
  if (note) outputs.push([sql.identifier(unusedName('note')), noteColumn(sql, sources)])

  const quotedTable = tablePath.map(sql.identifier).join('.')
  const query = sql.select(quotedTable, [...scoring.layers, ...deciding.layers], outputs)
  return `${headingOf(model, dialect)}\n${query};\n`
}

/** The query would take such cells as missing, and so disagree with `predict` on the training file itself. */
function refuseRareNotation(sources: SourceColumn[]): void {
  for (const source of sources) {
    if (!('rareNotation' in source) || source.rareNotation === undefined) continue
    throw new MarginError(
      'notation-not-in-sql',
      `In the training file, ${quoted(source.name)} has the format ${quoted(source.rareNotation)}, ` +
        `which SQL cannot read. Store that column as ${source.type}s in your database, ` +
        'and export for columns of natural types.',
      { remedies: [{ label: 'My columns have their natural types', change: { naturalTypes: true } }] }
    )
  }
}

/** Names the columns that `predict` adds, by predicting no rows. */
function outputNames(model: Model): string[] {
  const noPredictions = predictFromScores(model, new Float64Array(0), encodeRecords(model.preparation, []))
  return outputsOf(noPredictions, model.settings).map(({ name }) => name)
}

function headingOf(model: Model, dialect: SqlDialect): string {
  const description = describeModel({ ...model, kernel: model.svm.kernel })
  const title = `Support vector machine from Margin, for ${sqlDialectNames[dialect]}: ${description}`
  // Spark fills in ${variables} even within a comment.
  const caveats = sqlCaveats(model, dialect).map((caveat) => caveat.replaceAll('${', '$ {'))
  return [title, ...caveats].map((line) => `-- ${line}`).join('\n')
}

function checkSize({ svm, fittedTarget, preparation }: Model): void {
  const columnCount = preparation.features.flatMap(blocksOf).length
  if (columnCount > MAX_COLUMNS && columnCount > preparation.features.length)
    throw new MarginError(
      'too-large-for-sql',
      `This model’s transforms make ${formatCount(columnCount)} columns, and a query holds up to ${formatCount(MAX_COLUMNS)}. Export it as ONNX, or use fewer knots.`
    )
  if (svm.kernel.kind === 'linear') return
  const checkLimit = (things: string, count: number, limit: number): void => {
    if (count <= limit) return
    throw new MarginError(
      'too-large-for-sql',
      `This model has ${formatCount(count)} ${things}, and a kernel model in SQL can have up to ${formatCount(limit)}. Export it as ONNX, or fit with the linear kernel, which has no limit.`
    )
  }
  checkLimit('support vectors', svm.vectors.rows, sqlKernelLimits.supportVectors)
  checkLimit('classes', predictedClasses(fittedTarget).length, sqlKernelLimits.classes)
  checkLimit('features', columnCount, sqlKernelLimits.features)
  checkLimit('numbers (support vectors × features)', svm.vectors.rows * columnCount, sqlKernelLimits.numbers)
}
