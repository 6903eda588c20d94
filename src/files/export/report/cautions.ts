// What a manager must know before acting on a model, in words that need no statistics.
import type { Warning } from '#core/errors'
import { quoted } from '#core/phrases'
import { findsOutliers } from '#core/tasks/by-task'
import { metricInWords } from '#core/tasks/metrics'
import { formatMetric } from '#presentation/metrics'
import { worthWarnings } from '#presentation/worth'
import { losesToYardstick } from '#presentation/yardsticks'
import { leadingScores, type ReportContent } from './content'
import { driversOf } from './drivers'

const MOST_GRAVE = 2
const MOST_CAUTIONS = 3

const ROUGH = 'It was tested on too few independent rows for its ranges to be trusted.'

/** By a warning's code. True keeps its own words. */
type PlainWords = Record<string, string | true>

/** These put all the page's figures in doubt, so they come before them. */
const graveWords: PlainWords = {
  'give-away': true,
  'copied-rows': 'Many tested rows are copies of rows that it learnt from, so it will do worse on new ones.',
  'shared-identifier':
    'It was tested on the same people or things that it learnt from, so it may do worse on new ones.',
  tuned: 'Its settings were chosen on the rows that tested it, so its score is optimistic.'
}

/** The other warnings that bear on a decision, the gravest first. The appendix has them all. */
const plainWords: PlainWords = {
  'one-prediction': 'It gives every row the same answer.',
  'no-better-than-baseline': 'By its own goal, it is not clearly better than giving every row one answer.',
  'no-better-than-last-value': 'Repeating the last known value does as well.',
  unfinished: 'Its training ended early, so a finished model may predict differently.',
  'extreme-target': 'A few extreme values, which may be typing mistakes, distort it and its score.',
  'unseen-class': true,
  'never-predicted': 'There is a class that it never predicts.',
  'small-holdout': 'It was tested on so few rows that its score is largely luck.',
  'few-groups': ROUGH,
  'class-in-few-groups': ROUGH,
  'few-times': ROUGH,
  autocorrelated: ROUGH,
  'heavy-tails': 'A few of its errors are far larger than the rest, and new rows may bring larger ones.'
}

function inWords(table: PlainWords, warnings: Warning[]): string[] {
  return Object.entries(table).flatMap(([code, words]) => {
    const warning = warnings.find((own) => own.code === code)
    return warning ? [words === true ? warning.message : words] : []
  })
}

function weakSegment({ evidence }: ReportContent): string | null {
  const weak = evidence?.segments?.segments.find(({ worseThan }) => worseThan !== null)
  if (!evidence?.segments || !weak) return null
  const { column, goal } = evidence.segments
  return `It does worse where ${column} is ${quoted(weak.name)}: ${metricInWords(goal)} ${formatMetric(goal, weak.scores?.[goal])}, against ${formatMetric(goal, weak.worseThan)} elsewhere.`
}

/** Those of this model, grave or not, and those that hold for any. */
export function cautionsOf(content: ReportContent): Record<'grave' | 'own' | 'general', string[]> {
  const { model, worth, yardsticks } = content
  const plan = worth?.plan
  const warnings = [...model.warnings, ...(leadingScores(content)?.scores.notes ?? [])]
  const found = [
    ...inWords(plainWords, warnings),
    ...(plan ? worthWarnings(plan, worth, model.settings).map(({ message }) => message) : []),
    yardsticks && losesToYardstick(yardsticks) && 'Another method does clearly better on this data.',
    weakSegment(content)
  ]
  const own = [...new Set(found.filter((caution) => typeof caution === 'string'))]
  const general = [
    plan?.gain &&
      plan.rows > 0 &&
      'The cost, the worth and the success rate are assumptions. Only a trial can measure the success rate.',
    driversOf(content).length > 0 &&
      'The drivers are patterns, not causes: changing one need not change the outcome.',
    !findsOutliers(model.fittedTarget) &&
      'All of this holds only while new rows resemble the old ones. Check it again on recent rows from time to time.'
  ]
  return {
    grave: inWords(graveWords, warnings).slice(0, MOST_GRAVE),
    own: own.length > MOST_CAUTIONS ? [...own.slice(0, MOST_CAUTIONS), 'The appendix has more.'] : own,
    general: general.filter((caution) => typeof caution === 'string')
  }
}
