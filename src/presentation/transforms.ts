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
  gaps: 'missing values marked',
  levels: 'each level',
  merge: 'levels merged',
  order: 'in order',
  means: 'target means',
  words: 'words',
  pairs: 'word pairs',
  letters: 'runs of letters',
  odds: 'weighted by odds'
}

/** The label and hint of each transform in the window. */
export const transformChoices: Record<TransformKind, { label: string; hint: string }> = {
  value: { label: 'Its value', hint: 'Uses the number as it is.' },
  trend: {
    label: 'Trend',
    hint: 'Uses the date as a number of days. Later dates lie outside the training range.'
  },
  log: {
    label: 'Logarithm',
    hint: 'Suits a long tail, such as amounts of money. Each doubling becomes an equal step.'
  },
  clip: {
    label: 'Outliers clipped',
    hint: 'Pulls extreme values in, to within 4 standard deviations of the mean.'
  },
  rank: { label: 'Rank', hint: 'Replaces each value with the share of the training rows below it.' },
  ramps: {
    label: 'Ramps',
    hint: 'Cuts the range into pieces with a slope each, so that a linear model can bend.'
  },
  weekday: { label: 'Weekday', hint: 'One column for each day of the week.' },
  month: { label: 'Month', hint: 'One column for each month of the year.' },
  hour: { label: 'Hour', hint: 'One column for each hour of the day, if the dates have times.' },
  gaps: {
    label: 'Mark missing values',
    hint: 'Lets the model tell a missing value from the median that replaces it.'
  },
  levels: {
    label: 'Each level',
    hint: 'One column for each level or code. If there are over 100, the rarest share one.'
  },
  merge: {
    label: 'Levels merged',
    hint: 'One column for each level. The levels that you merge share one.'
  },
  order: { label: 'In order', hint: 'Numbers the levels in an order, such as small, medium, large.' },
  means: {
    label: 'Target means',
    hint: 'Replaces each level with the mean target of its other rows. Suits many levels, such as postcodes.'
  },
  words: {
    label: 'Words',
    hint: 'Reads it as free text, with one column for each word. Rare words weigh more.'
  },
  pairs: { label: 'Word pairs', hint: 'One column for each pair of neighbouring words, such as “not good”.' },
  letters: {
    label: 'Runs of letters',
    hint: 'One column for each part of a word. This copes with typing mistakes.'
  },
  odds: {
    label: 'Weighted by odds',
    hint: 'For two classes. Words that favour one class in the training rows get more weight.'
  }
}

function describeTransform(transform: Transform): string {
  const name = transformNames[transform.kind]
  if (transform.kind === 'ramps') return `${name} on ${transform.knots} knots`
  if (transform.kind === 'order') return `${name} (${transform.levels.join(' < ')})`
  if (transform.kind === 'merge') {
    const groups = transform.groups.map((levels) => levels.join(' or '))
    return `${name} (${groups.join('; ')})`
  }
  return name
}

/** Describes the transforms of each column that has any, as in "rank, missing values marked". */
export function describeTransforms(transforms: Transform[]): Map<string, string> {
  const descriptions = new Map<string, string>()
  for (const [column, columnTransforms] of transformsByColumn(transforms))
    descriptions.set(column, columnTransforms.map(describeTransform).join(', '))
  return descriptions
}

/** Returns a line such as "debt: logarithm" for each of these columns that has a transform. */
export function transformLines(transforms: Transform[], columns: string[]): string[] {
  const descriptions = describeTransforms(transforms)
  return columns.filter((name) => descriptions.has(name)).map((name) => `${name}: ${descriptions.get(name)}`)
}
