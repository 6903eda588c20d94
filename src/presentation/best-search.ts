// What the search for the best model tried, and what mattered.
import { counted, formatCount, listed } from '#core/phrases'
import type { Configuration, NumberForm } from '#core/search/best/configuration'
import type { BestSearch } from '#core/search/best/find-best'
import type { Change } from '#core/search/best/proposals'
import { kernelNames } from '#core/svm/kernel'
import { metricInWords } from '#core/tasks/metrics'
import { formatMetric } from './metrics'
import { formatPercent } from './numbers'

/** Less than this share of the error is not worth a line. */
const NOTABLE_GAIN = 0.005

const numberWords: Record<NumberForm, string> = {
  values: 'plain numbers',
  clipped: 'clipping outliers',
  ranks: 'ranks',
  ramps: 'letting each number bend (ramps)',
  fineRamps: 'fine ramps'
}

const changeWords: { [Name in keyof Configuration]: (value: Configuration[Name]) => string } = {
  numbers: (form) => numberWords[form],
  kernel: (kind) => `the ${kind === 'rbf' || kind === 'laplace' ? kernelNames[kind] : kind} kernel`,
  loss: (loss) => `the ${loss} loss`,
  scaleRounds: () => 'learnt scales',
  dates: (used) => (used ? 'the dates' : 'leaving out the dates'),
  means: () => 'target means',
  letters: () => 'runs of letters',
  logTarget: () => 'the target’s logarithm',
  balanced: (balanced) => `${balanced ? 'balanced' : 'equal'} class weights`,
  epsilon: (share) => `a ${share > 0.1 ? 'wider' : 'narrower'} tube (ε)`
}

/** Those parts of a change that depart from the first configuration. */
function wordsFor(change: Change, first: Configuration): string[] {
  return (Object.keys(changeWords) as (keyof Configuration)[]).flatMap((name) =>
    change[name] === undefined || change[name] === first[name]
      ? []
      : [changeWords[name](change[name] as never)]
  )
}

const sentence = (words: string): string => `${words.replace(/^./, (initial) => initial.toUpperCase())}.`

/** A few plain lines. */
export function describeBestSearch(search: BestSearch): string[] {
  const { goal, first, best, gains, attempts, candidates, trainingRows, stopped } = search
  const mattered = gains.flatMap(({ change, share, clear }) => {
    const words = wordsFor(change, first)
    return words.length > 0 && clear && share >= NOTABLE_GAIN ? [{ words: listed(words), share }] : []
  })
  const kept = new Set(wordsFor(best, first))
  const passedOver = [
    ...new Set(attempts.flatMap((attempt) => wordsFor({ ...attempt, dates: first.dates }, first)))
  ].filter((words) => !kept.has(words))
  const start = `${changeWords.kernel(first.kernel)} on plain columns`
  const rows =
    best.rows < trainingRows
      ? `up to ${formatCount(best.rows)} of the ${formatCount(trainingRows)}`
      : `the ${formatCount(trainingRows)}`
  return [
    ...mattered.map(({ words, share }, at) =>
      sentence(
        `${words} cut the error by ${at > 0 ? 'a further ' : ''}${formatPercent(share, 0)}${at > 0 ? '' : `, against ${start}`}`
      )
    ),
    ...(mattered.length === 0
      ? [
          sentence(
            kept.size > 0
              ? `the best model uses ${listed([...kept])}. Others did about as well`
              : `nothing clearly beat ${start}, once tuned`
          )
        ]
      : []),
    ...(first.dates && best.dates ? ['The dates are used, by their trend, weekday and month.'] : []),
    ...(passedOver.length > 0 ? [`Tried, and no clear help: ${listed(passedOver)}.`] : []),
    `${stopped ? 'Stopped after' : 'It tried'} ${counted(candidates, 'candidate')} on ${rows} training rows. The winner’s ${metricInWords(goal)} there, ${formatMetric(goal, best.score)}, is optimistic: it was picked for being the best.`
  ]
}
