// The second half of a report's appendix: all that is needed to check the fit, or to repeat it.
import type { Scaling } from '#core/features/feature-kind'
import type { Feature } from '#core/features/preparation'
import { levelNames } from '#core/features/source-column'
import { counted, formatCount, listed, shortened } from '#core/phrases'
import { modelFacts, type ModelFacts } from '#core/pipeline/facts'
import type { Model } from '#core/pipeline/model'
import type { Certificate } from '#core/svm/svm'
import { byTask } from '#core/tasks/by-task'
import { loggedName } from '#core/tasks/fitted-target'
import { metrics } from '#core/tasks/metrics'
import { disclosureOf } from '#presentation/disclosure'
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
import type { ReportContent } from './content'
import { commandLine, type Content, markup, type Markup, paragraph, section, table } from './html'
import { describeTerms, joinWords, sideNames, wordsCaption } from '#presentation/words'
import { tellingWords } from '#core/explain/words'

const MOST_FEATURES = 100
const MOST_LEVELS = 4
const MOST_WORDS = 8

const scalingWords: Record<Scaling, string> = {
  standard: `are then ${scalingNames.standard} to a mean of 0 and a deviation of 1`,
  minmax: `are then ${scalingNames.minmax}`,
  none: `stay ${scalingNames.none}`
}

const verdictWords: Record<Certificate['verdict'], string> = {
  optimal:
    'The fit is optimal. No model with these settings can have an objective below the dual value, and this one is within the gap of it. That certifies the solver’s work; how well the model predicts is shown above.',
  converged:
    'The fit has converged. Its kernel is indefinite, so no duality gap can prove that it is the best possible.',
  unfinished:
    'The fit is unfinished: the solver ended before it could certify an optimum, so a finished fit may predict differently.'
}

/** Keeps a short section on one page. */
function short(content: Content): Markup {
  return markup`<div class="short">${content}</div>`
}

function targetWords({ fittedTarget, data }: Model): string {
  const share = (count: number): string => formatPercent(count / data.trainingRows.length)
  return byTask(fittedTarget, {
    classify: ({ name, classes, counts }) =>
      `${name}: ${listed(
        classes.slice(0, 30).map((own, label) => `${own} (${share(counts[label])})`),
        classes.length
      )}`,
    outliers: () => 'none: it finds unusual rows',
    regress: ({ name, log }) =>
      `${name}, a number${log ? `, fitted as ${loggedName({ name, log })} and predicted in its own units` : ''}`
  })
}

function dataSection({ model, source, scores, evidence }: ReportContent): Markup {
  const { name, rowCount, trainingRows, holdoutRows, fingerprint } = model.data
  const unused = rowCount - trainingRows.length - holdoutRows.length
  const why =
    model.settings.sampleRows === null ? 'for having no target' : 'for having no target, or by sampling'
  const testedBefore = scores?.holdout?.beforeRefit ? scores.holdout.rows : 0
  const heldOut =
    testedBefore > 0
      ? `of which ${formatCount(testedBefore)} were first held out to test an earlier fit`
      : `${formatCount(holdoutRows.length)} held out`
  return section(
    'The data',
    table(null, [
      [
        'Table',
        source && source.fileName !== name
          ? `${name}, from ${source.subset && !source.joined ? 'part of ' : ''}${source.fileName}${source.joined ? ' and earlier files' : ''}`
          : name
      ],
      [
        'Rows',
        `${formatCount(rowCount)}: ${formatCount(trainingRows.length)} to learn from, ${heldOut}${unused > 0 ? `, ${formatCount(unused)} left out ${why}` : ''}`
      ],
      ['Target, in the training rows', targetWords(model)],
      ['Fingerprint of the table', fingerprint]
    ]),
    paragraph(disclosureOf('html', modelFacts(model), { withData: evidence !== null }))
  )
}

function featureRow(feature: Feature): Content[] {
  if (feature.type === 'text') return [feature.name, 'free text', describeTerms(feature), '']
  if (feature.type !== 'category') {
    const [lowest, median, highest] = [0, 5, 10].map((tenth) => formatValue(feature, feature.deciles[tenth]))
    return [
      feature.name,
      feature.type,
      `${lowest} to ${highest}; median ${median}`,
      feature.gapShare > 0 ? formatPercent(feature.gapShare) : 'none'
    ]
  }
  const { name, levels, pooled, shares } = feature
  const common = levelNames(feature)
    .map((level, offset) => ({ level, share: shares[offset] }))
    .sort((a, b) => b.share - a.share)
  const shown = common
    .slice(0, MOST_LEVELS)
    .map(({ level, share }) => `${shortened(level, 30)} (${formatPercent(share, 0)})`)
  const rest = pooled.length > 0 ? `; ${counted(pooled.length, 'rare level')} pooled` : ''
  return [
    name,
    'category',
    listed(shown, common.length) + rest,
    levels.includes(null) ? formatPercent(shares[levels.indexOf(null)]) : 'none'
  ]
}

function preparationSection({ preparation: { features, scaling, columns }, settings, data }: Model): Markup {
  const transforms = describeTransforms(settings.transforms)
  const transformed = features.filter(({ name }) => transforms.has(name)).slice(0, MOST_FEATURES)
  const has = (...types: Feature['type'][]): boolean =>
    features.some(({ name, type }) => types.includes(type) && (type !== 'category' || !transforms.has(name)))
  const steps = [
    'All of this was learnt from the training rows alone.',
    has('number', 'date') &&
      `A gap among numbers takes the median, and the numbers ${scalingWords[scaling]}.`,
    has('text') &&
      'Free text is counted by its terms, weighted by their rarity (TF-IDF), and scaled to unit length.',
    has('category') &&
      `Each level of a category, and a gap too, becomes a column of 0s and 1s, which makes ${counted(columns, 'column')} in all.`
  ]
  return section(
    'Features and their preparation',
    paragraph(steps.filter(Boolean).join(' ')),
    table(
      ['Feature', 'Type', 'In the training rows', 'Gaps'],
      features.slice(0, MOST_FEATURES).map(featureRow),
      3
    ),
    features.length > MOST_FEATURES &&
      markup`<small>The first ${MOST_FEATURES} of ${formatCount(features.length)}. The command below names them all.</small>`,
    !!data.formulas &&
      table(
        ['Computed column', 'Formula'],
        data.formulas.map(({ name, text }) => [name, text])
      ),
    transformed.length > 0 &&
      table(
        ['Feature', 'Transformed to'],
        transformed.map(({ name }) => [name, transforms.get(name) ?? ''])
      )
  )
}

function wordSections(model: Model): Markup[] {
  const names = sideNames(model.fittedTarget)
  return tellingWords(model, MOST_WORDS).map(({ feature, sides }) =>
    section(
      `The words of “${feature}”`,
      paragraph(wordsCaption(model.svm.kernel)),
      table(
        ['For', 'The words that speak most'],
        sides.map((words, side) => [names[side], joinWords(words)])
      )
    )
  )
}

function settingsSection(facts: ModelFacts): Markup {
  const meanings: Partial<Record<string, string>> = {
    C: lossOf(facts.settings) === 'squared' ? 'cost of a squared violation' : 'cost of a margin violation',
    gamma: 'how local each row’s pull is',
    epsilon: 'errors that cost nothing'
  }
  // Those two have tables of their own.
  const shown = settingColumns.filter(({ name }) => name !== 'transforms' && name !== 'formulas')
  const rows = shown.flatMap(({ label, name, of }) => {
    const value = name === 'goal' ? facts.settings.goal && metrics[facts.settings.goal].label : of(facts)
    const text =
      typeof value === 'number'
        ? formatNumber(value, 6)
        : name === 'kernel'
          ? `${value}: ${kernelFormula(facts.kernel)}`
          : value
    return value === null ? [] : [[[label, meanings[name]].filter(Boolean).join(' · '), text]]
  })
  return section(
    'Settings',
    table(null, [...rows, ['Validation', describeValidation(facts.settings)], ['Seed', facts.settings.seed]])
  )
}

function certificateSection(model: Model, facts: ModelFacts): Markup {
  const { machines } = model.svm
  const total = (key: 'primalObjective' | 'dualObjective'): string =>
    formatNumber(
      machines.reduce((sum, { certificate }) => sum + certificate[key], 0),
      8
    )
  const worst = (key: keyof Certificate['residuals']): string =>
    formatNumber(
      machines.reduce((largest, { certificate }) => Math.max(largest, certificate.residuals[key]), 0),
      2
    )
  const { status } = facts
  const equivalent = describeEquivalent(machines, model.fittedTarget)
  return section(
    'Certificate',
    paragraph(verdictWords[status.verdict]),
    machines.length > 1 &&
      paragraph(
        `There are ${formatCount(machines.length)} machines, one for each pair of classes. The objectives are their sums; the gap and the residuals are their worst.`
      ),
    table(null, [
      ['Primal objective', total('primalObjective')],
      ['Dual objective', total('dualObjective')],
      ['Duality gap', formatGap(status.gap)],
      [
        'Residuals of the KKT conditions',
        `stationarity ${worst('stationarity')} · feasibility ${worst('feasibility')} · slackness ${worst('slackness')}`
      ],
      [
        vectorName(facts.status).heading,
        `${formatCount(facts.supportVectors)} of ${counted(facts.trainingRows, 'row')}: ${describeVectors(facts)}`
      ],
      ...(equivalent ? [['ν comes to', equivalent]] : []),
      [
        'Solver',
        `${status.solvers.join(' and ')} (${describeSolverChoice(model)}); ${counted(status.steps, 'step')} in ${formatSeconds(facts.fitSeconds)}`
      ]
    ])
  )
}

export function method(content: ReportContent): Content {
  const { model, command } = content
  const facts = modelFacts(model)
  const repeat = paragraph(
    ['With Margin installed, run this in the data file’s folder.', ...command.caveats].join(' ')
  )
  return [
    short(dataSection(content)),
    preparationSection(model),
    wordSections(content.model),
    short(settingsSection(facts)),
    short(certificateSection(model, facts)),
    short(section('To fit it again', repeat, commandLine(command.line)))
  ]
}
