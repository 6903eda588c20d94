// Describes what an export reveals about the training data. The window and the command show this before writing.
import { counted, quoted, quotedList } from '#core/phrases'
import type { ModelFacts } from '#core/pipeline/facts'
import { findsOutliers, needsTarget } from '#core/tasks/by-task'
import type { ModelFormat } from './model-formats'

const MAX_NAMED_COLUMNS = 12
const ADVICE = 'Share it only with those who may see them.'

const subjects: Record<ModelFormat, string> = {
  model: 'The model file',
  page: 'The page',
  onnx: 'The ONNX file',
  sql: 'The query',
  html: 'The report',
  pdf: 'The report'
}

type DisclosureFacts = Pick<
  ModelFacts,
  'kernel' | 'supportVectors' | 'features' | 'fittedTarget' | 'warnings'
>

function listColumns(features: ModelFacts['features']): string {
  const names = features.map(({ name }) => name)
  return quotedList(names, MAX_NAMED_COLUMNS)
}

function textFeatures({ features }: DisclosureFacts): ModelFacts['features'] {
  return features.filter(({ type }) => type === 'text')
}

/** `withData` is true if the training table is available. It affects only reports. */
export function describeDisclosure(
  format: ModelFormat,
  model: DisclosureFacts,
  { withData = false } = {}
): string {
  const isReport = format === 'html' || format === 'pdf'
  const contents = isReport ? describeReportContents(model, withData) : describePredictorContents(model)
  return `${subjects[format]} ${contents}`
}

function describePredictorContents(model: DisclosureFacts): string {
  const { kernel, supportVectors, features, fittedTarget } = model
  const texts = textFeatures(model)
  const words = `the words of the training texts in ${listColumns(texts)}`
  if (kernel.kind === 'linear') {
    if (texts.length === 0)
      return 'holds no row of the training data, only weights, summaries of the columns and the names of levels.'
    return `holds no row of the training data, but it does hold ${words}, from which rare phrases can be pieced together. ${ADVICE}`
  }
  const target = needsTarget(fittedTarget) ? `, and can give away their ${quoted(fittedTarget.name)}` : ''
  const rows = `holds ${counted(supportVectors, 'row')} of the training data, with their values of ${listColumns(features)}${target}.`
  return texts.length === 0 ? `${rows} ${ADVICE}` : `${rows} It also holds ${words}. ${ADVICE}`
}

function describeReportContents(model: DisclosureFacts, withData: boolean): string {
  const sentences = ['names the columns, levels and classes, and gives each column’s range.']
  if (textFeatures(model).length > 0) sentences.push('It lists the words that count most.')
  if (model.warnings.some(({ code }) => code === 'extreme-target'))
    sentences.push('A warning may quote the target’s extreme values.')
  if (withData) {
    let points = 'Its charts show rows of the data as points, whose values can be read off the axes'
    if (findsOutliers(model.fittedTarget))
      points += ', and it lists the most unusual rows by number, with the values that make them so'
    sentences.push(`${points}.`)
  } else {
    sentences.push('It shows no row of the data.')
  }
  return sentences.join(' ')
}
