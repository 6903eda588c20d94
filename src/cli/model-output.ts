// A fitted model as `train` and `tune` print it. docs/reference/json.md describes the JSON.
import { linearWeights } from '#core/explain/linear-weights'
import { tellingWords } from '#core/explain/words'
import { textsAmong } from '#core/features/text-feature'
import { preparedColumnNames } from '#core/features/preparation'
import { counted, formatCount, quotedList } from '#core/phrases'
import { modelFacts, solverStatus } from '#core/pipeline/facts'
import { isFinished, type Model, tableRowOfVector } from '#core/pipeline/model'
import { replacedByNu } from '#core/settings/settings'
import { isOnBasis, kktCases, type Machine } from '#core/svm/svm'
import { byTask, findsOutliers, hasClasses } from '#core/tasks/by-task'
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
import { formatNumber, formatSeconds } from '#presentation/numbers'
import { describeTerms, joinWords, sideNames } from '#presentation/words'

const MOST_WEIGHTS_SHOWN = 12
const MOST_WORDS_SHOWN = 6

/** A label and what it says. */
export type Line = [string, string]

function machineJson(model: Model, machine: Machine): object {
  const { fittedTarget } = model
  const { certificate, bias, weights, solver, steps, exit, equivalent } = machine
  const original = linearWeights(model, machine)
  return {
    classes: hasClasses(fittedTarget) ? machine.pair?.map((label) => fittedTarget.classes[label]) : undefined,
    ...certificate,
    solver,
    steps,
    exit,
    bias,
    equivalent: equivalent && { C: equivalent.cost, epsilon: machine.pair ? undefined : equivalent.epsilon },
    weights: weights ? [...weights] : undefined,
    inOriginalUnits: original
      ? { weights: original.terms.map((term) => term.original), bias: original.bias.original }
      : undefined,
    supportVectors: Array.from(machine.vectors, (vector, index) => ({
      row: tableRowOfVector(model, vector) + 1,
      lambda: Math.abs(machine.coefficients[index]),
      sign: Math.sign(machine.coefficients[index]),
      case: kktCases[machine.cases[index]]
    }))
  }
}

function wordsJson(model: Model): object[] {
  const names = sideNames(model.fittedTarget)
  return tellingWords(model, MOST_WEIGHTS_SHOWN).flatMap(({ feature, sides }) =>
    sides.map((words, side) => ({ feature, for: names[side], words }))
  )
}

function wordLines(model: Model): Line[] {
  const names = sideNames(model.fittedTarget)
  const texts = textsAmong(model.preparation.features)
  return tellingWords(model, MOST_WORDS_SHOWN, MOST_WEIGHTS_SHOWN).flatMap(
    ({ feature, sides }, at): Line[] => [
      ['Words', `“${feature}”: ${describeTerms(texts[at].feature)}`],
      ...sides.map((words, side): Line => ['', `for ${names[side]}: ${joinWords(words)}`]),
      ...(names.length > sides.length
        ? [
            [
              '',
              `and ${counted(names.length - sides.length, 'more class', 'more classes')}, which --json lists`
            ] satisfies Line
          ]
        : [])
    ]
  )
}

export function modelJson(model: Model): object {
  const { fittedTarget, svm, data, preparation } = model
  const positive = positiveClassOf(fittedTarget) ?? undefined
  return {
    converged: isFinished(svm),
    verdict: solverStatus(svm).verdict,
    fitSeconds: model.fitSeconds,
    task: fittedTarget.task,
    target: findsOutliers(fittedTarget) ? null : fittedTarget.name,
    classes: hasClasses(fittedTarget) ? fittedTarget.classes : undefined,
    positive,
    threshold: positive === undefined ? undefined : model.threshold,
    probabilities: model.calibration !== null,
    features: preparation.features.map(({ name }) => name),
    preparedColumns: preparedColumnNames(preparation),
    words: svm.vectors.sparse && wordsJson(model),
    kernel: svm.kernel,
    C: replacedByNu(model.settings, fittedTarget.task) === 'cost' ? null : model.settings.cost,
    loss: findsOutliers(fittedTarget) ? undefined : lossOf(model.settings),
    nu: model.settings.nu ?? undefined,
    split: model.settings.split,
    refit: model.settings.refit,
    weightBy: model.settings.weightBy ?? undefined,
    basis: isOnBasis(svm) ? svm.vectors.rows : undefined,
    solverReason: describeSolverChoice(model),
    trainingRows: data.trainingRows.length,
    holdoutRows: data.holdoutRows.length,
    machines: svm.machines.map((machine) => machineJson(model, machine))
  }
}

function targetWords({ fittedTarget }: Model): string {
  return byTask(fittedTarget, {
    classify: ({ classes }) =>
      `${fittedTarget.name} · ${counted(classes.length, 'class', 'classes')}${classes.length === 2 ? ` · positive: ${classes[1]}` : ''}`,
    outliers: () => 'none · finds unusual rows',
    regress: () => `${loggedName(fittedTarget)} · regression`
  })
}

function machineLines(model: Model): Line[] {
  const [machine, ...others] = model.svm.machines
  if (others.length > 0) return []
  const { primalObjective, dualObjective } = machine.certificate
  const lines: Line[] = [
    ['Objectives', `primal ${formatNumber(primalObjective, 7)} · dual ${formatNumber(dualObjective, 7)}`]
  ]
  const weights = linearWeights(model, machine)
  if (!weights) return [...lines, ['θ₀', formatNumber(machine.bias)]]
  const shown =
    weights.terms.length > MOST_WEIGHTS_SHOWN
      ? weights.terms
          .toSorted((a, b) => Math.abs(b.prepared) - Math.abs(a.prepared))
          .slice(0, MOST_WEIGHTS_SHOWN)
      : weights.terms
  const terms = shown.map(({ name, original }, index): Line => [
    index === 0 ? 'θ, in your units' : '',
    `${formatNumber(original).padStart(10)}  ${name}`
  ])
  if (shown.length < weights.terms.length)
    terms.push(['', `and ${formatCount(weights.terms.length - shown.length)} smaller ones`])
  return [...lines, ...terms, ['θ₀, in your units', formatNumber(weights.bias.original).padStart(10)]]
}

/** `scores` go between what was fitted and how the fit ended. */
export function modelText(model: Model, scores: Line[]): string {
  const facts = modelFacts(model)
  const equivalent = describeEquivalent(model.svm.machines, model.fittedTarget)
  const lines: Line[] = [
    [
      'Model',
      `${describeModel(facts)} · ${scalingNames[model.settings.scale]}${facts.hasProbabilities ? ' · probabilities' : ''}`
    ],
    ['Target', targetWords(model)],
    [
      'Features',
      quotedList(
        facts.features.map(({ name }) => name),
        6
      )
    ],
    [
      'Rows',
      model.settings.refit
        ? `all ${formatCount(facts.trainingRows)} learnt from · the scores are from before that refit`
        : `${formatCount(facts.trainingRows)} trained on · ${formatCount(facts.holdoutRows)} held out`
    ],
    ...scores,
    [vectorName(facts.status).heading, `${formatCount(facts.supportVectors)}: ${describeVectors(facts)}`],
    [verdictNames[facts.status.verdict], `${describeStatus(facts)} · ${formatSeconds(model.fitSeconds)}`],
    ['Solver', `${facts.status.solvers.join(' and ')}: ${describeSolverChoice(model)}`],
    ...(equivalent ? [['ν comes to', equivalent] satisfies Line] : []),
    ...machineLines(model),
    ...wordLines(model)
  ]
  const width = Math.max(...lines.map(([label]) => label.length))
  return lines.map(([label, text]) => `${label.padEnd(width)}  ${text}`).join('\n')
}
