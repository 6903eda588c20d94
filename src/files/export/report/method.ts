// The second half of a report's appendix, which has all that is needed to check the fit or to repeat it.
import { strongestWords } from '#core/explain/words'
import type { CategoryFeature } from '#core/features/category-feature'
import type { Scaling } from '#core/features/feature-kind'
import type { Feature } from '#core/features/preparation'
import { levelNames } from '#core/features/source-column'
import { counted, formatCount, listed } from '#core/phrases'
import { shortenedApart } from '#core/short-names'
import { modelFacts, type ModelFacts } from '#core/pipeline/facts'
import type { Model } from '#core/pipeline/model'
import type { Certificate } from '#core/svm/svm'
import { byTask } from '#core/tasks/by-task'
import { loggedName } from '#core/tasks/fitted-target'
import { metrics } from '#core/tasks/metrics'
import { describeDisclosure } from '#presentation/disclosure'
import { describeValidation } from '#presentation/evaluation'
import {
  describeEquivalent,
  describeSolverChoice,
  describeVectors,
  formatGap,
  kernelFormula,
  lossOf,
  scalingNames,
  vectorName
} from '#presentation/model'
import { formatNumber, formatPercent, formatSeconds } from '#presentation/numbers'
import { formatValue } from '#presentation/predictions'
import { settingColumns } from '#presentation/setting-columns'
import { describeTransforms } from '#presentation/transforms'
import { describeTerms, joinWords, sideNames, wordsCaption } from '#presentation/words'
import type { ReportContent } from './content'
import {
  commandLine,
  type Content,
  keepTogether,
  markup,
  type Markup,
  paragraph,
  section,
  table
} from './html'

const MAX_FEATURES = 100
const MAX_CLASSES = 30
const MAX_LEVELS = 4
const MAX_LEVEL_LENGTH = 30
const MAX_WORDS = 8

const scalingPhrases: Record<Scaling, string> = {
  standard: `are then ${scalingNames.standard} to a mean of 0 and a deviation of 1`,
  minmax: `are then ${scalingNames.minmax}`,
  none: `stay ${scalingNames.none}`
}

const verdictTexts: Record<Certificate['verdict'], string> = {
  optimal:
    'The fit is optimal. No model with these settings can have an objective below the dual value, and this one is within the duality gap of it. That certifies the solver’s work; how well the model predicts is shown above.',
  converged:
    'The fit has converged. Its kernel is indefinite, so no duality gap can prove that it is the best possible.',
  unfinished:
    'The fit is unfinished: the solver ended before it could certify an optimum, so a finished fit may predict differently.'
}

export function method(content: ReportContent): Content {
  const { model, command } = content
  const facts = modelFacts(model)
  const instructions = ['With Margin installed, run this in the data file’s folder.', ...command.caveats]
  return [
    keepTogether(dataSection(content)),
    preparationSection(model),
    wordSections(model),
    keepTogether(settingsSection(facts)),
    keepTogether(certificateSection(model, facts)),
    keepTogether(section('To fit it again', paragraph(instructions.join(' ')), commandLine(command.line)))
  ]
}

function describeTarget({ fittedTarget, data }: Model): string {
  return byTask(fittedTarget, {
    classify({ name, classes, counts }) {
      const shares = classes
        .slice(0, MAX_CLASSES)
        .map(
          (className, label) => `${className} (${formatPercent(counts[label] / data.trainingRows.length)})`
        )
      return `${name}: ${listed(shares, classes.length)}`
    },
    regress({ name, log }) {
      if (!log) return `${name}, a number`
      return `${name}, a number, fitted as ${loggedName({ name, log })} and predicted in its own units`
    },
    outliers: () => 'none: it finds unusual rows'
  })
}

function describeSource({ model, source, steps }: ReportContent): string {
  const { name } = model.data
  if (!source || source.fileName === name) return name
  if (source.joined) return `${name}, from ${source.fileName} and other files`
  return source.subset && !steps
    ? `${name}, from part of ${source.fileName}`
    : `${name}, from ${source.fileName}`
}

function describeRowUse({ model, scores }: ReportContent): string {
  const { rowCount, trainingRows, holdoutRows } = model.data
  const parts = [`${formatCount(trainingRows.length)} to learn from`]

  const earlierHoldoutCount = scores?.holdout?.beforeRefit ? scores.holdout.rows : 0
  if (earlierHoldoutCount > 0)
    parts.push(`of which ${formatCount(earlierHoldoutCount)} were first held out to test an earlier fit`)
  else parts.push(`${formatCount(holdoutRows.length)} held out`)

  const unusedRowCount = rowCount - trainingRows.length - holdoutRows.length
  if (unusedRowCount > 0) {
    const orSampling = model.settings.sampleRows === null ? '' : ', or by sampling'
    parts.push(`${formatCount(unusedRowCount)} left out for having no target${orSampling}`)
  }
  return `${formatCount(rowCount)}: ${parts.join(', ')}`
}

function dataSection(content: ReportContent): Markup {
  const { model, evidence, steps } = content
  const stepRows = steps?.words.map(({ title, details }, index) => [
    String(index + 1),
    title,
    details.join('; ').replaceAll(':;', ':')
  ])
  return section(
    'The data',
    table(null, [
      ['Table', describeSource(content)],
      ['Rows', describeRowUse(content)],
      ['Target, in the training rows', describeTarget(model)],
      ['Fingerprint of the table', model.data.fingerprint]
    ]),
    stepRows && table(['Step', 'What it does', 'In detail'], stepRows),
    paragraph(describeDisclosure('html', modelFacts(model), { withData: evidence !== null }))
  )
}

function describeLevels(feature: CategoryFeature): string {
  const commonestFirst = levelNames(feature)
    .map((level, index) => ({ level, share: feature.shares[index] }))
    .sort((a, b) => b.share - a.share)
  const names = shortenedApart(
    commonestFirst.slice(0, MAX_LEVELS).map(({ level }) => level),
    MAX_LEVEL_LENGTH
  )
  const shares = names.map((name, at) => `${name} (${formatPercent(commonestFirst[at].share, 0)})`)
  const pooled = feature.pooled.length > 0 ? `; ${counted(feature.pooled.length, 'rare level')} pooled` : ''
  return listed(shares, commonestFirst.length) + pooled
}

/** Returns a feature's table row: its name, its type, its training values and the share of missing values. */
function featureRow(feature: Feature): Content[] {
  if (feature.type === 'text') return [feature.name, 'free text', describeTerms(feature), '']
  if (feature.type === 'category') {
    const missingLevel = feature.levels.indexOf(null)
    const missing = missingLevel >= 0 ? formatPercent(feature.shares[missingLevel]) : 'none'
    return [feature.name, 'category', describeLevels(feature), missing]
  }
  const [min, median, max] = [0, 5, 10].map((decile) => formatValue(feature, feature.deciles[decile]))
  const missing = feature.gapShare > 0 ? formatPercent(feature.gapShare) : 'none'
  return [feature.name, feature.type, `${min} to ${max}; median ${median}`, missing]
}

function describePreparation({ preparation }: Model, transforms: ReadonlyMap<string, string>): string {
  const { features, scaling, columns } = preparation
  const sentences = ['All of this was learnt from the training rows alone.']
  if (features.some(({ type }) => type === 'number' || type === 'date'))
    sentences.push(`A missing number is replaced by the median, and the numbers ${scalingPhrases[scaling]}.`)
  if (features.some(({ type }) => type === 'text'))
    sentences.push(
      'Free text is counted by its terms, weighted by their rarity (TF-IDF), and scaled to unit length.'
    )
  if (features.some(({ name, type }) => type === 'category' && !transforms.has(name))) {
    sentences.push(
      `Each level of a category becomes a column of 0s and 1s, and “missing” counts as a level. That makes ${counted(columns, 'column')} in all.`
    )
  }
  return sentences.join(' ')
}

function preparationSection(model: Model): Markup {
  const { features } = model.preparation
  const transforms = describeTransforms(model.settings.transforms)
  const featureRows = features.slice(0, MAX_FEATURES).map(featureRow)
  const formulaRows = model.data.formulas?.map(({ name, text }) => [name, text])
  const transformRows = features
    .filter(({ name }) => transforms.has(name))
    .slice(0, MAX_FEATURES)
    .map(({ name }) => [name, transforms.get(name)])
  return section(
    'Features and their preparation',
    paragraph(describePreparation(model, transforms)),
    table(['Feature', 'Type', 'In the training rows', 'Missing'], featureRows, { numbersFrom: 3 }),
    features.length > MAX_FEATURES &&
      markup`<small>The first ${MAX_FEATURES} of ${formatCount(features.length)}. The command below names them all.</small>`,
    formulaRows && table(['Computed column', 'Formula'], formulaRows),
    transformRows.length > 0 && table(['Feature', 'Transformed to'], transformRows)
  )
}

function wordSections(model: Model): Markup[] {
  const names = sideNames(model.fittedTarget)
  return strongestWords(model, MAX_WORDS).map(({ feature, sides }) => {
    const rows = sides.map((words, side) => [names[side], joinWords(words)])
    return section(
      `The words of “${feature}”`,
      paragraph(wordsCaption(model.svm.kernel)),
      table(['For', 'The strongest words'], rows)
    )
  })
}

/** Writes a setting's value. Returns null if the setting does not apply to the model. */
function settingText(setting: (typeof settingColumns)[number], facts: ModelFacts): Content {
  if (setting.name === 'goal') return facts.settings.goal && metrics[facts.settings.goal].label
  const value = setting.cellFor(facts)
  if (value === null) return null
  if (typeof value === 'number') return formatNumber(value, 6)
  return setting.name === 'kernel' ? `${value}: ${kernelFormula(facts.kernel)}` : value
}

function settingsSection(facts: ModelFacts): Markup {
  const meanings: Partial<Record<string, string>> = {
    C: lossOf(facts.settings) === 'squared' ? 'cost of a squared violation' : 'cost of a margin violation',
    gamma: 'how local each row’s pull is',
    epsilon: 'errors that cost nothing'
  }
  const rows: Content[][] = []
  for (const setting of settingColumns) {
    // Transforms and formulas have tables of their own.
    if (setting.name === 'transforms' || setting.name === 'formulas') continue
    const text = settingText(setting, facts)
    if (text === null) continue
    const meaning = meanings[setting.name]
    rows.push([meaning ? `${setting.label} · ${meaning}` : setting.label, text])
  }
  rows.push(['Validation', describeValidation(facts.settings)], ['Seed', facts.settings.seed])
  return section('Settings', table(null, rows))
}

function certificateSection(model: Model, facts: ModelFacts): Markup {
  const { machines } = model.svm
  const { status } = facts

  function formatTotal(objective: 'primalObjective' | 'dualObjective'): string {
    const total = machines.reduce((sum, { certificate }) => sum + certificate[objective], 0)
    return formatNumber(total, 8)
  }
  function formatWorst(residual: keyof Certificate['residuals']): string {
    const worst = machines.reduce((max, { certificate }) => Math.max(max, certificate.residuals[residual]), 0)
    return formatNumber(worst, 2)
  }

  const rows = [
    ['Primal objective', formatTotal('primalObjective')],
    ['Dual objective', formatTotal('dualObjective')],
    ['Duality gap', formatGap(status.gap)],
    [
      'Residuals of the KKT conditions',
      `stationarity ${formatWorst('stationarity')} · feasibility ${formatWorst('feasibility')} · slackness ${formatWorst('slackness')}`
    ],
    [
      vectorName(status).heading,
      `${formatCount(facts.supportVectors)} of ${counted(facts.trainingRows, 'row')}: ${describeVectors(facts)}`
    ]
  ]
  const equivalent = describeEquivalent(machines, model.fittedTarget)
  if (equivalent) rows.push(['ν comes to', equivalent])
  const effort = `${counted(status.steps, 'step')} in ${formatSeconds(facts.fitSeconds)}`
  rows.push(['Solver', `${status.solvers.join(' and ')} (${describeSolverChoice(model)}); ${effort}`])

  return section(
    'Certificate',
    paragraph(verdictTexts[status.verdict]),
    machines.length > 1 &&
      paragraph(
        `There are ${formatCount(machines.length)} machines, one for each pair of classes. The objectives are their sums. The duality gap and the residuals are the worst of any machine.`
      ),
    table(null, rows)
  )
}
