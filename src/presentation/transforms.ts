import { type Transform, type TransformKind, transformsByColumn } from '#core/features/transform'

const transformNames: Record<TransformKind, string> = {
  value: 'value',
  trend: 'trend',
  log: 'logarithm',
  clip: 'outliers clipped',
  rank: 'rank',
  ramps: 'ramps',
  weekday: 'weekday',
  month: 'month',
  hour: 'hour',
  gaps: 'gaps marked',
  levels: 'each level',
  merge: 'levels merged',
  order: 'in order',
  means: 'target means',
  words: 'words',
  pairs: 'word pairs',
  letters: 'runs of letters'
}

/** As the window offers each. */
export const transformChoices: Record<TransformKind, { label: string; hint: string }> = {
  value: { label: 'Its value', hint: 'As it is.' },
  trend: { label: 'Trend', hint: 'The date as a number of days. Later rows lie beyond all that was learnt.' },
  log: { label: 'Logarithm', hint: 'For a long tail, as of money: twice as much is always the same step.' },
  clip: { label: 'Outliers clipped', hint: 'Its standard score, bent so that it never passes ±4.' },
  rank: { label: 'Rank', hint: 'The share of the training rows below it, whatever the shape.' },
  ramps: {
    label: 'Ramps',
    hint: 'One column for each stretch between quantiles, so that a linear model can bend.'
  },
  weekday: { label: 'Weekday', hint: 'One column for each day of the week.' },
  month: { label: 'Month', hint: 'One column for each month of the year.' },
  hour: { label: 'Hour', hint: 'One column for each hour of the day, if the dates have times.' },
  gaps: { label: 'A mark for gaps', hint: 'Lets the model tell a gap from the median that fills it.' },
  levels: {
    label: 'Each level',
    hint: 'One column for each level or code. Past 100, the rarest count as one.'
  },
  merge: {
    label: 'Levels merged',
    hint: 'One column for each level, where those that you merge count as one.'
  },
  order: { label: 'In order', hint: 'One number, as for small, medium and large.' },
  means: {
    label: 'Target means',
    hint: 'For many levels, as of postcodes: the mean target of the level’s other rows.'
  },
  words: { label: 'Words', hint: 'As free text: one column for each word, weighted by its rarity.' },
  pairs: { label: 'Word pairs', hint: 'Likewise for each two words in a row, such as “not good”.' },
  letters: {
    label: 'Runs of letters',
    hint: 'Likewise for parts of words, which copes with typing mistakes.'
  }
}

function describeTransform(transform: Transform): string {
  const name = transformNames[transform.kind]
  if (transform.kind === 'ramps') return `${name} on ${transform.knots} knots`
  if (transform.kind === 'order') return `${name} (${transform.levels.join(' < ')})`
  return transform.kind === 'merge'
    ? `${name} (${transform.groups.map((group) => group.join(' or ')).join('; ')})`
    : name
}

/** For each column that has any: "rank, gaps marked". */
export function describeTransforms(transforms: Transform[]): Map<string, string> {
  return new Map(
    [...transformsByColumn(transforms)].map(([column, own]) => [
      column,
      own.map(describeTransform).join(', ')
    ])
  )
}

/** "debt: logarithm" for each of these columns that has a transform. */
export function transformLines(transforms: Transform[], columns: string[]): string[] {
  const words = describeTransforms(transforms)
  return columns.filter((name) => words.has(name)).map((name) => `${name}: ${words.get(name)}`)
}
