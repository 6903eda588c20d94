// Describes a search for the best model in words: what it tried, and which changes helped.
import { counted, formatCount, listed } from '#core/phrases'
import { BASELINE_EPSILON } from '#core/search/best/candidate-kinds'
import type { Configuration, ConfigurationChange, NumberForm } from '#core/search/best/configuration'
import type { BestSearch } from '#core/search/best/find-best'
import { kernelNames } from '#core/svm/kernel'
import { metricInWords } from '#core/tasks/metrics'
import { formatMetric } from './metrics'
import { formatPercent } from './numbers'

/** Gains below this share of the error are not reported. */
const NOTABLE_GAIN = 0.005

const numberFormWords: Record<NumberForm, string> = {
  values: 'plain numbers',
  clipped: 'clipping outliers',
  ranks: 'ranks',
  ramps: 'letting each number bend (ramps)'
}

const changeWords: { [Name in keyof Configuration]: (value: Configuration[Name]) => string } = {
  numbers: (form) => numberFormWords[form],
  kernel: (kind) => `the ${kind === 'rbf' || kind === 'laplace' ? kernelNames[kind] : kind} kernel`,
  loss: (loss) => `the ${loss} loss`,
  dates: (areUsed) => (areUsed ? 'the dates' : 'leaving out the dates'),
  means: () => 'target means',
  letters: () => 'runs of letters',
  odds: () => 'weighting words by their odds',
  logTarget: () => 'the target’s logarithm',
  balanced: (areBalanced) => `${areBalanced ? 'balanced' : 'equal'} class weights`,
  epsilon: (share) => `a ${share > BASELINE_EPSILON ? 'wider' : 'narrower'} tube (ε)`,
  basis: (rows) => (rows === null ? 'an exact fit' : `a basis of ${formatCount(rows)} rows`)
}

/** The learnt kernel always comes with its own choice of these, so they are not named beside it. */
const impliedByLearntKernel: (keyof Configuration)[] = ['numbers', 'loss', 'epsilon']

/** Returns a phrase for each field of a change that differs from the baseline. */
function describeChange(change: ConfigurationChange, baseline: Configuration): string[] {
  const fields = Object.keys(changeWords) as (keyof Configuration)[]
  const implied = change.kernel === 'learnt' ? impliedByLearntKernel : []
  return fields
    .filter((name) => !implied.includes(name))
    .filter((name) => change[name] !== undefined && change[name] !== baseline[name])
    .map((name) => changeWords[name](change[name] as never))
}

/** Returns a line for each clear gain or, if there was none, one line that says so. */
function describeGains({ baseline, best, gains }: BestSearch): string[] {
  const plainModel = `${changeWords.kernel(baseline.kernel)} on plain columns`
  const lines: string[] = []
  for (const { change, share, clear } of gains) {
    const phrases = describeChange(change, baseline)
    if (phrases.length === 0 || !clear || share < NOTABLE_GAIN) continue
    const subject = listed(phrases).replace(/^./, (initial) => initial.toUpperCase())
    const percent = formatPercent(share, 0)
    const amount = lines.length === 0 ? `${percent}, against ${plainModel}` : `a further ${percent}`
    lines.push(`${subject} cut the error by ${amount}.`)
  }
  if (lines.length > 0) return lines

  const used = describeChange(best, baseline)
  if (used.length > 0) return [`The best model uses ${listed(used)}. Others did about as well.`]
  return [`Nothing clearly beat ${plainModel}, once tuned.`]
}

/**
 * Returns a phrase for each change that was tried but is not in the winner. Dates are omitted, because they are
 * reported separately. If the learnt kernel won, the choices that it implies are omitted too.
 */
function describeRejected({ baseline, best, attempts }: BestSearch): string[] {
  const used = describeChange(best, baseline)
  const unreported: (keyof Configuration)[] = [
    'dates',
    ...(best.kernel === 'learnt' ? impliedByLearntKernel : [])
  ]
  const asInBaseline = Object.fromEntries(unreported.map((name) => [name, baseline[name]]))
  const tried = attempts.flatMap((attempt) => describeChange({ ...attempt, ...asInBaseline }, baseline))
  return [...new Set(tried)].filter((phrase) => !used.includes(phrase))
}

function describeEffort({ goal, best, candidates, trainingRows, stopped }: BestSearch): string {
  const sample = best.rows < trainingRows ? `up to ${formatCount(best.rows)} of ` : ''
  const tried = `${counted(candidates, 'candidate')} on ${sample}the ${formatCount(trainingRows)} training rows`
  const winner = `The winner’s ${metricInWords(goal)} there, ${formatMetric(goal, best.score)}`
  return `${stopped ? 'Stopped after' : 'It tried'} ${tried}. ${winner}, is optimistic: it was picked for being the best.`
}

/** Returns a few plain lines, the most important first. */
export function describeBestSearch(search: BestSearch): string[] {
  const lines = describeGains(search)
  if (search.baseline.dates && search.best.dates)
    lines.push('The dates are used, by their trend, weekday and month.')
  const rejected = describeRejected(search)
  if (rejected.length > 0) lines.push(`Tried, and no clear help: ${listed(rejected)}.`)
  lines.push(describeEffort(search))
  return lines
}
