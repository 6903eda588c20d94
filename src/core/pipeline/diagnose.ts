import { describeGiveAway } from '#presentation/give-away'
import { formatNumber, formatPercent } from '#presentation/numbers'
import { MOST_LEVELS } from '../features/category-feature'
import type { Preparation } from '../features/preparation'
import { sampleRows, seededRandom } from '../numeric/random'
import { counted, formatCount, quotedList } from '../phrases'
import { findGiveAway } from '../relevance/give-away'
import type { FitSettings, FitWarning } from '../settings/settings'
import type { Svm } from '../svm/svm'
import type { FittedClasses } from '../tasks/fitted-target'
import { RARE_SHARE } from '../tasks/target'
import type { Work } from '../work'
import type { FitContext } from './folds'
import type { Predictor } from './model'
import { predictRows } from './predict'

const MANY_CLASSES = 50
const UNEVEN_RANGES = 100
const NEARLY_ALL = 0.9

const balance = { label: 'Balance the class weights', change: { classWeights: 'balanced' } } as const

/** What an analyst should know about a fit, each with its cause and, where there is one, its remedy. */
export async function diagnose(
  context: FitContext,
  rows: Int32Array,
  predictor: Predictor,
  settings: FitSettings,
  work: Work
): Promise<FitWarning[]> {
  const { fittedTarget, preparation, svm } = predictor
  return [
    unfinished(svm, settings),
    await giveAway(context, rows, preparation, settings, work),
    missingTargets(context),
    ...(fittedTarget.task === 'classify' ? classWarnings(context, fittedTarget, settings) : []),
    unevenRanges(preparation),
    pooledLevels(preparation, settings),
    await onePrediction(context, rows, predictor, settings, work),
    nearlyAllSupport(svm, rows.length, settings)
  ].filter((warning) => warning !== null)
}

function unfinished({ machines }: Svm, settings: FitSettings): FitWarning | null {
  const machine = machines.find(({ certificate }) => certificate.verdict === 'unfinished')
  if (!machine) return null
  const usable = 'The model is usable, but unfinished: it is not the optimum.'
  if (machine.exit === 'stopped')
    return { code: 'unfinished', message: `The fit was stopped before it converged. ${usable}` }
  const remedies =
    settings.scale === 'none'
      ? [{ label: 'Standardise the features', change: { scale: 'standard' as const, gamma: null } }]
      : []
  const advice = settings.scale === 'none' ? 'Scaling the features' : 'A smaller C'
  const cause =
    machine.exit === 'time-limit'
      ? 'The time limit came before the fit converged.'
      : 'The fit did not converge: rounding errors stopped its progress.'
  return { code: 'unfinished', message: `${cause} ${usable} ${advice} makes the problem easier.`, remedies }
}

async function giveAway(
  { table, target }: FitContext,
  rows: Int32Array,
  { features }: Preparation,
  settings: FitSettings,
  work: Work
): Promise<FitWarning | null> {
  const used = new Set(features.map(({ name }) => name))
  const found = await findGiveAway(
    table.columns.filter(({ name }) => used.has(name)),
    { table, target, rows },
    work
  )
  if (!found) return null
  const others = settings.features.filter((name) => !found.columns.includes(name))
  const label = found.columns.length > 1 ? 'Leave them out' : 'Leave it out'
  return {
    code: 'give-away',
    message: describeGiveAway(found),
    remedies: others.length > 0 ? [{ label, change: { features: others } }] : []
  }
}

function missingTargets({ table, target }: FitContext): FitWarning | null {
  const count = table.rowCount - target.rows.length
  if (count === 0) return null
  return {
    code: 'missing-target',
    message: `${counted(count, 'row')} with no “${target.name}” ${count === 1 ? 'was' : 'were'} left out.`
  }
}

function classWarnings(
  { target }: FitContext,
  { name, classes, counts }: FittedClasses,
  settings: FitSettings
): FitWarning[] {
  const warnings: FitWarning[] = []
  const total = counts.reduce((sum, count) => sum + count, 0)
  const unseen =
    target.task === 'classify' ? target.classes.filter((candidate) => !classes.includes(candidate)) : []
  if (unseen.length > 0) {
    warnings.push({
      code: 'unseen-class',
      message: `No training row has the class ${quotedList(unseen)}, so the model can never predict it.`,
      remedies: [{ label: 'Split at random', change: { split: { by: 'random' } } }]
    })
  }
  const single = classes.filter((_, label) => counts[label] === 1)
  if (single.length > 0) {
    const subject =
      single.length === 1
        ? `The class ${quotedList(single)} has`
        : `The classes ${quotedList(single)} each have`
    warnings.push({
      code: 'single-row-class',
      message: `${subject} only one training row: too few to learn from or to test on. Check for a typing mistake, add rows, or filter such rows out.`
    })
  }
  if (classes.length > MANY_CLASSES) {
    warnings.push({
      code: 'many-classes',
      message: `“${name}” has ${counted(classes.length, 'class', 'classes')} of about ${counted(total / classes.length, 'row')} each. Check that it is the right target; fewer, broader classes are easier to learn.`,
      remedies:
        classes.every((label) => Number.isFinite(Number(label))) && settings.task
          ? [{ label: 'Use regression', change: { task: 'regress' } }]
          : []
    })
  }
  const rarest = Math.min(...counts.filter((count) => count > 1))
  if (
    settings.classWeights === 'equal' &&
    settings.cost !== 'hard' &&
    rarest < (RARE_SHARE * total) / classes.length
  ) {
    warnings.push({
      code: 'rare-class',
      message: `The class “${classes[counts.indexOf(rarest)]}” is rare (${formatPercent(rarest / total)} of the training rows), so the model may neglect it. Balanced class weights make every class count alike.`,
      remedies: [balance]
    })
  }
  return warnings
}

function unevenRanges({ scaling, features }: Preparation): FitWarning | null {
  if (scaling !== 'none') return null
  const spreads = features
    .map((feature) => ({ name: feature.name, spread: feature.type === 'category' ? 0.5 : feature.deviation }))
    .filter(({ spread }) => spread > 0)
    .sort((a, b) => a.spread - b.spread)
  const [narrow, wide] = [spreads.at(0), spreads.at(-1)]
  if (!narrow || !wide || wide.spread < UNEVEN_RANGES * narrow.spread) return null
  return {
    code: 'unscaled',
    message: `The features are unscaled, and “${wide.name}” varies ${formatNumber(wide.spread / narrow.spread, 2)} times as much as “${narrow.name}”, so it drowns the others out.`,
    remedies: [{ label: 'Standardise the features', change: { scale: 'standard', gamma: null } }]
  }
}

function pooledLevels({ features }: Preparation, settings: FitSettings): FitWarning | null {
  const names = features
    .filter((feature) => feature.type === 'category' && feature.pooled.length > 0)
    .map(({ name }) => name)
  if (names.length === 0) return null
  const others = settings.features.filter((name) => !names.includes(name))
  return {
    code: 'pooled-levels',
    message: `${quotedList(names)} ${names.length > 1 ? 'have' : 'has'} more than ${MOST_LEVELS} levels, so the rarest count as one.`,
    remedies:
      others.length > 0
        ? [{ label: names.length > 1 ? 'Leave them out' : 'Leave it out', change: { features: others } }]
        : []
  }
}

/** Nearly every model shows a second class within its first few rows, so look at more only if not. */
async function onePrediction(
  { table }: FitContext,
  rows: Int32Array,
  predictor: Predictor,
  settings: FitSettings,
  work: Work
): Promise<FitWarning | null> {
  if (predictor.fittedTarget.task !== 'classify') return null
  let [only, looked] = ['', 0]
  for (const size of [64, 1000, 20_000]) {
    const sample = sampleRows(rows, size, seededRandom(settings.seed, 'diagnosis'))
    const predictions = await predictRows(predictor, table, sample, work)
    if (
      predictions.task !== 'classify' ||
      predictions.labels.some((label) => label !== predictions.labels[0])
    )
      return null
    ;[only, looked] = [predictions.classes[predictions.labels[0]], sample.length]
  }
  const { cost, classWeights } = settings
  const which =
    looked < rows.length ? `all of a sample of ${formatCount(looked)} training rows` : 'every training row'
  return {
    code: 'one-prediction',
    message: `The model predicts one class, “${only}”, for ${which}. Either errors cost too little (C), the other classes are too rare, or the features say nothing about them.`,
    remedies: [
      ...(classWeights === 'equal' ? [balance] : []),
      ...(cost === 'hard'
        ? []
        : [{ label: `Raise C to ${formatNumber(cost * 10)}`, change: { cost: cost * 10 } }])
    ]
  }
}

function nearlyAllSupport(
  { vectors, machines, kernel }: Svm,
  rows: number,
  settings: FitSettings
): FitWarning | null {
  // With many classes a row is a support vector of some pair as a matter of course, so judge by machine.
  const sum = (count: (cases: Svm['machines'][number]['certificate']['rowsByCase']) => number): number =>
    machines.reduce((total, { certificate }) => total + count(certificate.rowsByCase), 0)
  const [clear, on, bounded] = [
    sum((cases) => cases.clear),
    sum((cases) => cases.on),
    sum((cases) => cases.inside + cases.wrong)
  ]
  if (rows < 20 || on + bounded < NEARLY_ALL * (clear + on + bounded)) return null
  const fact = `Nearly every training row is a support vector (${formatCount(vectors.rows)} of ${formatCount(rows)}).`
  if (
    kernel.kind === 'rbf' &&
    (on > bounded || (settings.gamma !== null && reachesOnlyItself(vectors, kernel.gamma)))
  ) {
    const gamma = Number((kernel.gamma / 10).toPrecision(2))
    return {
      code: 'all-support-vectors',
      message: `${fact} γ is probably too large: each row reaches only itself, and the model memorises them.`,
      remedies: [{ label: `Lower γ to ${formatNumber(gamma)}`, change: { gamma } }]
    }
  }
  if (machines[0].pair === null) {
    const epsilon = settings.epsilon * 2 || 0.1
    return {
      code: 'all-support-vectors',
      message: `${fact} The tube (ε) is narrow beside the model’s errors, which makes the model large.`,
      remedies: [{ label: `Widen ε to ${formatNumber(epsilon)}`, change: { epsilon } }]
    }
  }
  const { cost } = settings
  return {
    code: 'all-support-vectors',
    message: `${fact} The margin takes in almost everything: C is too small, or the features do not separate the classes.`,
    remedies:
      cost === 'hard' ? [] : [{ label: `Raise C to ${formatNumber(cost * 10)}`, change: { cost: cost * 10 } }]
  }
}

/** The default γ puts γ‖x − z‖² near 2 for a typical pair; past 20, such pairs no longer see each other. */
function reachesOnlyItself({ values, columns, rows }: Svm['vectors'], gamma: number): boolean {
  const half = Math.floor(rows / 2) * columns
  let squares = 0
  for (let cell = 0; cell < half; cell++) squares += (values[cell] - values[cell + half]) ** 2
  return (gamma * squares * columns) / half > 20
}
