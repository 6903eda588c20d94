// A fitted model as `train`, `tune` and `auto` print it. docs/reference/json.md describes the JSON.
import { featureShares } from '#core/explain/learnt-features'
import { linearWeights } from '#core/explain/linear-weights'
import { strongestWords } from '#core/explain/words'
import { textsAmong } from '#core/features/text-feature'
import { preparedColumnNames } from '#core/features/preparation'
import { counted, formatCount, quotedList } from '#core/phrases'
import { modelFacts, type ModelFacts } from '#core/pipeline/facts'
import { type Model, tableRowOfVector } from '#core/pipeline/model'
import { replacedByNu } from '#core/settings/settings'
import { isOnBasis, kktCases, type Machine } from '#core/svm/svm'
import { byTask, hasClasses, needsTarget } from '#core/tasks/by-task'
import { loggedName, positiveClassOf } from '#core/tasks/fitted-target'
import {
  describeEquivalent,
  describeModel,
  describeSolverChoice,
  describeStatus,
  describeVectors,
  lossOf,
  scalingNames,
  vectorName,
  verdictNames
} from '#presentation/model'
import { formatNumber, formatPercent, formatSeconds } from '#presentation/numbers'
import { describeTerms, joinWords, sideNames } from '#presentation/words'

const MAX_WEIGHTS_SHOWN = 12
const MAX_FEATURES_SHOWN = 6
const MAX_WORDS_SHOWN = 6
const MAX_WORDS_IN_JSON = 12
/** The maximum number of classes whose strongest words are listed in the text output. */
const MAX_WORD_LISTS_SHOWN = 12
const OBJECTIVE_DIGITS = 7
const WEIGHT_WIDTH = 10

/** One line of the text output. The labels are padded into a column. */
export type Line = [label: string, text: string]

/** What one command adds to the JSON and to the text. */
export interface ExtraOutput {
  json: object
  lines: Line[]
}

/** Makes a block of lines, of which only the first has the label. */
export function labelFirst(label: string, texts: string[]): Line[] {
  return texts.map((text, at) => [at === 0 ? label : '', text])
}

function machineJson(model: Model, machine: Machine): object {
  const { fittedTarget } = model
  const { certificate, bias, weights, solver, steps, exit, equivalent, pair } = machine
  const linear = linearWeights(model, machine)
  return {
    classes: hasClasses(fittedTarget) ? pair?.map((label) => fittedTarget.classes[label]) : undefined,
    ...certificate,
    solver,
    steps,
    exit,
    bias,
    equivalent: equivalent && { C: equivalent.cost, epsilon: pair ? undefined : equivalent.epsilon },
    weights: weights ? [...weights] : undefined,
    inOriginalUnits: linear
      ? { weights: linear.terms.map((term) => term.original), bias: linear.bias.original }
      : undefined,
    supportVectors: Array.from(machine.vectors, (vector, at) => ({
      row: tableRowOfVector(model, vector) + 1,
      lambda: Math.abs(machine.coefficients[at]),
      sign: Math.sign(machine.coefficients[at]),
      case: kktCases[machine.cases[at]]
    }))
  }
}

function wordsJson(model: Model): object[] {
  const names = sideNames(model.fittedTarget)
  return strongestWords(model, MAX_WORDS_IN_JSON).flatMap(({ feature, sides }) =>
    sides.map((words, side) => ({ feature, for: names[side], words }))
  )
}

function wordLines(model: Model): Line[] {
  const names = sideNames(model.fittedTarget)
  const textFeatures = textsAmong(model.preparation.features)
  return strongestWords(model, MAX_WORDS_SHOWN, MAX_WORD_LISTS_SHOWN).flatMap(({ feature, sides }, at) => {
    const texts = [`“${feature}”: ${describeTerms(textFeatures[at].feature)}`]
    texts.push(...sides.map((words, side) => `for ${names[side]}: ${joinWords(words)}`))
    const unlisted = names.length - sides.length
    if (unlisted > 0) texts.push(`and ${counted(unlisted, 'more class', 'more classes')}, which --json lists`)
    return labelFirst('Words', texts)
  })
}

/** Returns a line for the features that count most in a learnt kernel. Returns none for any other kernel. */
function shareLines(model: Model): Line[] {
  const shares = featureShares(model)
  if (!shares) return []
  const largest = shares
    .slice(0, MAX_FEATURES_SHOWN)
    .map(({ name, share }) => `${name} ${formatPercent(share, 0)}`)
  return [['What counts', largest.join(' · ')]]
}

/** A field that is undefined does not apply, and is left out of the JSON. */
export function modelJson(model: Model): object {
  const facts = modelFacts(model)
  const { fittedTarget, settings, status } = facts
  const positive = positiveClassOf(fittedTarget) ?? undefined
  const hasText = facts.features.some(({ type }) => type === 'text')
  return {
    converged: status.verdict !== 'unfinished',
    verdict: status.verdict,
    fitSeconds: facts.fitSeconds,
    task: fittedTarget.task,
    target: needsTarget(fittedTarget) ? fittedTarget.name : null,
    classes: hasClasses(fittedTarget) ? fittedTarget.classes : undefined,
    positive,
    threshold: positive === undefined ? undefined : facts.threshold,
    probabilities: facts.hasProbabilities,
    features: facts.features.map(({ name }) => name),
    preparedColumns: preparedColumnNames(model.preparation),
    words: hasText ? wordsJson(model) : undefined,
    kernel: facts.kernel,
    featureShares: featureShares(model) ?? undefined,
    C: replacedByNu(settings, fittedTarget.task) === 'cost' ? null : settings.cost,
    loss: needsTarget(fittedTarget) ? lossOf(settings) : undefined,
    nu: settings.nu ?? undefined,
    split: settings.split,
    refit: settings.refit,
    weightBy: settings.weightBy ?? undefined,
    basis: isOnBasis(status) ? facts.supportVectors : undefined,
    solverReason: describeSolverChoice(model),
    trainingRows: facts.trainingRows,
    holdoutRows: facts.holdoutRows,
    machines: model.svm.machines.map((machine) => machineJson(model, machine))
  }
}

function describeTarget({ fittedTarget }: ModelFacts): string {
  return byTask(fittedTarget, {
    classify({ name, classes }) {
      const summary = `${name} · ${counted(classes.length, 'class', 'classes')}`
      return classes.length === 2 ? `${summary} · positive: ${classes[1]}` : summary
    },
    outliers: () => 'none · finds unusual rows',
    regress: () => `${loggedName(fittedTarget)} · regression`
  })
}

function describeTrainingRows({ settings, trainingRows, holdoutRows }: ModelFacts): string {
  if (settings.refit)
    return `all ${formatCount(trainingRows)} learnt from · the scores are from before that refit`
  return `${formatCount(trainingRows)} trained on · ${formatCount(holdoutRows)} held out`
}

/** Returns lines for the objectives, the bias and any linear weights. Returns none for a multiclass model. */
function machineLines(model: Model): Line[] {
  const { machines } = model.svm
  if (machines.length > 1) return []
  const [machine] = machines
  const primal = formatNumber(machine.certificate.primalObjective, OBJECTIVE_DIGITS)
  const dual = formatNumber(machine.certificate.dualObjective, OBJECTIVE_DIGITS)
  const objectives: Line = ['Objectives', `primal ${primal} · dual ${dual}`]
  const weights = linearWeights(model, machine)
  if (!weights) return [objectives, ['θ₀', formatNumber(machine.bias)]]

  const formatWeight = (weight: number): string => formatNumber(weight).padStart(WEIGHT_WIDTH)
  const unlisted = weights.terms.length - MAX_WEIGHTS_SHOWN
  const terms =
    unlisted > 0
      ? weights.terms.toSorted((a, b) => Math.abs(b.prepared) - Math.abs(a.prepared))
      : weights.terms
  const texts = terms
    .slice(0, MAX_WEIGHTS_SHOWN)
    .map(({ name, original }) => `${formatWeight(original)}  ${name}`)
  if (unlisted > 0) texts.push(`and ${formatCount(unlisted)} smaller ones`)
  return [
    objectives,
    ...labelFirst('θ, in your units', texts),
    ['θ₀, in your units', formatWeight(weights.bias.original)]
  ]
}

/** Formats the model as text. `resultLines` are inserted between the model's description and the solver's status. */
export function modelText(model: Model, resultLines: Line[]): string {
  const facts = modelFacts(model)
  const { status } = facts
  const summary = [describeModel(facts), scalingNames[facts.settings.scale]]
  if (facts.hasProbabilities) summary.push('probabilities')
  const featureNames = facts.features.map(({ name }) => name)
  const lines: Line[] = [
    ['Model', summary.join(' · ')],
    ['Target', describeTarget(facts)],
    ['Features', quotedList(featureNames, MAX_FEATURES_SHOWN)],
    ['Rows', describeTrainingRows(facts)],
    ...resultLines,
    [vectorName(status).heading, `${formatCount(facts.supportVectors)}: ${describeVectors(facts)}`],
    [verdictNames[status.verdict], `${describeStatus(facts)} · ${formatSeconds(facts.fitSeconds)}`],
    ['Solver', `${status.solvers.join(' and ')}: ${describeSolverChoice(model)}`]
  ]
  const equivalent = describeEquivalent(model.svm.machines, model.fittedTarget)
  if (equivalent) lines.push(['ν comes to', equivalent])
  lines.push(...machineLines(model), ...shareLines(model), ...wordLines(model))

  const width = Math.max(...lines.map(([label]) => label.length))
  return lines.map(([label, text]) => `${label.padEnd(width)}  ${text}`).join('\n')
}
