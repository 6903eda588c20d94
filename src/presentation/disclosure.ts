// What an export gives away of the training data. The window and the command say it before they write anything.
import { counted, quoted, quotedList } from '#core/phrases'
import type { ModelFacts } from '#core/pipeline/facts'
import { findsOutliers } from '#core/tasks/by-task'
import type { ModelFormat } from './model-formats'

const MOST_NAMED_COLUMNS = 12
const ADVICE = 'Share it only with those who may see them.'

const subjects: Record<ModelFormat, string> = {
  model: 'The model file',
  onnx: 'The ONNX file',
  sql: 'The query',
  html: 'The report',
  pdf: 'The report'
}

type Disclosed = Pick<ModelFacts, 'kernel' | 'supportVectors' | 'features' | 'fittedTarget' | 'warnings'>

const columnList = (features: Disclosed['features']): string =>
  quotedList(
    features.map(({ name }) => name),
    MOST_NAMED_COLUMNS
  )

const textsOf = ({ features }: Disclosed): Disclosed['features'] =>
  features.filter(({ type }) => type === 'text')

/** `withData` says whether the training table is at hand, which only matters to a report. */
export function disclosureOf(format: ModelFormat, model: Disclosed, { withData = false } = {}): string {
  const isReport = format === 'html' || format === 'pdf'
  return `${subjects[format]} ${isReport ? reportContents(model, withData) : predictorContents(model)}`
}

function predictorContents(model: Disclosed): string {
  const { kernel, supportVectors, features, fittedTarget } = model
  const texts = textsOf(model)
  const words = `the words of the training texts in ${columnList(texts)}`
  if (kernel.kind === 'linear') {
    const contents =
      'holds no row of the training data, only weights, summaries of the columns and the names of levels.'
    if (texts.length === 0) return contents
    return `holds no row of the training data, but it does hold ${words}, from which rare phrases can be pieced together. ${ADVICE}`
  }
  const target = findsOutliers(fittedTarget) ? '' : `, and can give away their ${quoted(fittedTarget.name)}`
  const rows = `holds ${counted(supportVectors, 'row')} of the training data, with their values of ${columnList(features)}${target}.`
  return texts.length === 0 ? `${rows} ${ADVICE}` : `${rows} It also holds ${words}. ${ADVICE}`
}

function reportContents(model: Disclosed, withData: boolean): string {
  const words = textsOf(model).length > 0 ? ' It lists the words that count most.' : ''
  const quotesCells = model.warnings.some(({ code }) => code === 'extreme-target')
  const cells = quotesCells ? ' A warning may quote the target’s extreme values.' : ''
  const summaries = `names the columns, levels and classes, and gives each column’s range.${words}${cells}`
  if (!withData) return `${summaries} It shows no row of the data.`
  const points = 'Its charts show rows of the data as points, whose values can be read off the axes'
  const list = findsOutliers(model.fittedTarget)
    ? ', and it lists the most unusual rows by number, with the values that make them so'
    : ''
  return `${summaries} ${points}${list}.`
}
