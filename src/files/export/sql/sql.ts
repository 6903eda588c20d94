import { MarginError, usage } from '#core/errors'
import { encodeRecords } from '#core/features/encode'
import { blocksOf, sourceColumns } from '#core/features/preparation'
import { formatCount } from '#core/phrases'
import type { Model } from '#core/pipeline/model'
import { nameGiver } from '#core/predict/name-giver'
import { byTask, hasClasses } from '#core/tasks/by-task'
import { LOG_ODDS_LIMIT } from '#core/tasks/class-rule'
import {
  type DecisionRule,
  type FittedNumber,
  LARGEST_LOGARITHM,
  outlierClasses,
  type Sigmoid
} from '#core/tasks/fitted-target'
import { interpret, outputsOf } from '#core/tasks/tasks'
import { describeModel } from '#presentation/model'
import { type SqlDialect, sqlDialectNames, sqlKernelLimits } from '#presentation/model-formats'
import { sqlCaveats } from '../caveats'
import { machinesByClass, type SignedMachine } from '../layout'
import { type Dialect, dialects, type Layer, type Named } from './dialect'
import { greatest, lookUp, sum } from './expressions'
import { noteOf } from './note'
import { machineScores, MOST_COLUMNS, rampInSql, type ScoreLayers } from './scores'
import { refuseText } from '../layout'

export interface SqlOptions {
  dialect: SqlDialect
  /** A dot parts a schema from its table. */
  table: string
  /** Adds a column that names the cells that the query could not read. */
  note?: boolean
}

/** The outputs, in the order of the added columns, and any layers that they need. */
interface Decision {
  layers: Layer[]
  outputs: string[]
}

function logOdds(sql: Dialect, { slope, intercept }: Sigmoid, score: string): string {
  const line = `${sql.number(slope)} * ${score} + ${sql.number(intercept)}`
  return `${sql.greatest}(${sql.number(-LOG_ODDS_LIMIT)}, ${sql.least}(${sql.number(LOG_ODDS_LIMIT)}, ${line}))`
}

function twoClasses(
  sql: Dialect,
  classes: string[],
  { calibration, threshold }: DecisionRule,
  score: string
): Decision {
  const label = (test: string): string =>
    `CASE WHEN ${test} ${sql.number(threshold)} THEN ${sql.text(classes[1])} ELSE ${sql.text(classes[0])} END`
  if (!calibration) return { layers: [], outputs: [label(`${score} >`), score] }
  const positive = `1 / (1 + exp(-${logOdds(sql, calibration[0], score)}))`
  return { layers: [], outputs: [label(`${positive} >=`), score, `1 - ${positive}`, positive] }
}

/** As core/tasks/class-rule.ts: votes with ties to the larger summed score, or the coupled probabilities. */
function manyClasses(
  sql: Dialect,
  classes: string[],
  { calibration, labelWeights, settings }: Model,
  scores: string[]
): Decision {
  const standing = (machines: SignedMachine[]): string => {
    if (!calibration) return votesOf(machines)
    const against = machines.map(
      ({ machine, sign }) =>
        `exp(${sign > 0 ? '-' : ''}${logOdds(sql, calibration[machine], scores[machine])})`
    )
    return `1 / (1 + ${sum(against)})`
  }
  const votesOf = (machines: SignedMachine[]): string => {
    const votes = machines.map(
      ({ machine, sign }) => `CASE WHEN ${scores[machine]} ${sign > 0 ? '>' : '<='} 0 THEN 1 ELSE 0 END`
    )
    return `${sum(votes)} + atan(${sum(machines.map(({ machine, sign }) => `${sign > 0 ? '' : '-'}${scores[machine]}`))}) / 4`
  }
  const columns = machinesByClass(classes.length).map((machines, label): Named => [
    `c${label}`,
    standing(machines)
  ])
  const votes = columns.map(([name]) => `classes.${name}`)
  const weighted = votes.map((own, index) =>
    labelWeights ? `${sql.number(labelWeights[index])} * ${own}` : own
  )
  const label = lookUp(
    greatest(sql, weighted),
    weighted.map((own, index) => [own, sql.text(classes[index])]),
    'NULL'
  )
  const classScores = (settings.classScores ? machinesByClass(classes.length) : []).map(
    (machines, own): Named => [`v${own}`, votesOf(machines)]
  )
  return {
    layers: [{ alias: 'classes', columns: [...columns, ...classScores] }],
    outputs: [
      label,
      ...classScores.map(([name]) => `classes.${name}`),
      ...(calibration ? votes.map((own) => `${own} / ${sum(votes)}`) : [])
    ]
  }
}

function predictedValue(sql: Dialect, { shift, scale, log, floored }: FittedNumber, score: string): string {
  const value = `${sql.number(shift)} + ${sql.number(scale)} * ${score}`
  if (!log) return floored ? `${sql.greatest}(${sql.number(0)}, ${value})` : value
  const bounded = `${sql.greatest}(${sql.number(-LARGEST_LOGARITHM)}, ${sql.least}(${sql.number(LARGEST_LOGARITHM)}, ${value}))`
  return `${sql.greatest}(${sql.number(0)}, exp(${bounded}) - ${sql.number(log.offset)})`
}

/** As core/tasks/prediction-interval.ts. */
function regressionDecision(
  sql: Dialect,
  fitted: FittedNumber,
  { range }: DecisionRule,
  { scores: [score], ramps }: ScoreLayers
): Decision {
  const value = predictedValue(sql, fitted, score)
  if (!range) return { layers: [], outputs: [value] }
  const own = range.ramps.filter(({ column }) => column === null).map((ramp) => rampInSql(sql, ramp, score))
  const size = `exp(${sum([ramps ?? sql.number(0), ...own])})`
  const [low, high] = [-range.below, range.above].map((reach) =>
    predictedValue(sql, fitted, `(${score} + ${sql.number(reach)} * ${size})`)
  )
  const floored = `${sql.greatest}(${low}, ${sql.least}(${sql.number(0)}, ${value}))`
  return { layers: [], outputs: [value, fitted.neverNegative ? floored : low, high] }
}

function decision(sql: Dialect, rule: Model, computed: ScoreLayers): Decision {
  const { scores } = computed
  return byTask(rule.fittedTarget, {
    classify: ({ classes }) =>
      classes.length === 2
        ? twoClasses(sql, classes, rule, scores[0])
        : manyClasses(sql, classes, rule, scores),
    outliers: () => twoClasses(sql, outlierClasses, rule, scores[0]),
    regress: (fitted) => regressionDecision(sql, fitted, rule, computed)
  })
}

function checkSize({ svm, fittedTarget, preparation }: Model): void {
  const features = preparation.features.flatMap(blocksOf).length
  if (features > MOST_COLUMNS && features > preparation.features.length)
    throw new MarginError(
      'too-large-for-sql',
      `This model’s transforms make ${formatCount(features)} columns, and a query holds up to ${formatCount(MOST_COLUMNS)}. Export it as ONNX, or use fewer knots.`
    )
  if (svm.kernel.kind === 'linear') return
  const classes = hasClasses(fittedTarget) ? fittedTarget.classes.length : 1
  const sizes: [string, number, number][] = [
    ['support vectors', svm.vectors.rows, sqlKernelLimits.supportVectors],
    ['classes', classes, sqlKernelLimits.classes],
    ['features', features, sqlKernelLimits.features],
    ['numbers (support vectors × features)', svm.vectors.rows * features, sqlKernelLimits.numbers]
  ]
  const excess = sizes.find(([, size, limit]) => size > limit)
  if (!excess) return
  const [what, size, limit] = excess
  throw new MarginError(
    'too-large-for-sql',
    `This model has ${formatCount(size)} ${what}, and SQL holds a kernel model of up to ${formatCount(limit)}. Export it as ONNX, or fit with the linear kernel, which has no limit.`
  )
}

/** One SELECT that returns a table's columns and then the model's. */
export function modelAsSql(model: Model, { dialect, table, note }: SqlOptions): string {
  refuseText(model.preparation, 'SQL')
  checkSize(model)
  const parts = table.split('.')
  if (parts.some((part) => part.trim() === ''))
    throw usage(`“${table}” is not a table’s name. Give one such as customers or sales.customers.`)
  const sql = dialects[dialect]
  const computed = machineScores(sql, model)
  const decided = decision(sql, model, computed)
  const free = nameGiver([
    model.fittedTarget.name,
    ...sourceColumns(model.preparation).map(({ name }) => name)
  ])
  const outputs = outputsOf(
    interpret(model, new Float64Array(0), encodeRecords(model.preparation, [])),
    model.settings
  ).map(({ name }, index): Named => [sql.identifier(free(name)), decided.outputs[index]])
  if (note) outputs.push([sql.identifier(free('note')), noteOf(sql, sourceColumns(model.preparation))])
  // Spark fills in ${variables} even within a comment.
  const caveats = sqlCaveats(model).map((caveat) => `-- ${caveat.replaceAll('${', '$ {')}\n`)
  const heading = `-- Support vector machine from Margin, for ${sqlDialectNames[dialect]}: ${describeModel({ ...model, kernel: model.svm.kernel })}`
  return `${heading}\n${caveats.join('')}${sql.select(parts.map(sql.identifier).join('.'), [...computed.layers, ...decided.layers], outputs)};\n`
}
