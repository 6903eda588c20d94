interface PlacedFeature {
  name: string
  /** Its first column in the prepared matrix. */
  start: number
  /** The cells that the user chose as gaps in the training file, such as −999. */
  gaps?: string[]
}

/** One prepared column: (value − shift) / scale, where a gap takes the median. */
export interface ValueFeature extends PlacedFeature {
  type: 'number' | 'date'
  median: number
  shift: number
  scale: number
  /** The training values' minimum, nine deciles and maximum. */
  deciles: number[]
  deviation: number
  gapShare: number
  decimalMark?: '.' | ','
  dateOrder?: 'dmy' | 'mdy' | 'ymd'
  hasTime?: boolean
}

/** One 0/1 column for each level, then one for all the pooled levels if there are any. */
export interface CategoryFeature extends PlacedFeature {
  type: 'category'
  /** Null is the gap, which is a level like any other. */
  levels: (string | null)[]
  pooled: string[]
  /** The share of the training rows in each of its columns. */
  shares: number[]
}

export type Feature = ValueFeature | CategoryFeature

/** All that is learnt from the training rows in order to turn any row into numbers. */
export interface Preparation {
  scaling: Scaling
  features: Feature[]
  columns: number
}

/** A feature's value in the user's units: a number, days since 1970, a level, or null for a gap. */
export type FeatureValue = number | string | null

export function featureWidth(feature: Feature): number {
  return feature.type === 'category' ? feature.shares.length : 1
}

/** "mass", "island = Dream": one name for each prepared column. */
export function preparedColumnNames(preparation: Preparation): string[] {
  return preparation.features.flatMap((feature) =>
    feature.type === 'category'
      ? levelNames(feature).map((level) => `${feature.name} = ${level}`)
      : [feature.name]
  )
}

/** One name for each of a category's columns. */
export function levelNames(feature: CategoryFeature): string[] {
  const names = feature.levels.map((level) => level ?? '(gap)')
  return feature.pooled.length > 0 ? [...names, '(other)'] : names
}

const offsetsByFeature = new WeakMap<CategoryFeature, Map<string | null, number>>()

/** Which of the category's columns a level sets, or −1 for one that training never saw. */
export function levelOffset(feature: CategoryFeature, level: string | null): number {
  let offsets = offsetsByFeature.get(feature)
  if (!offsets) {
    offsets = new Map(feature.levels.map((name, offset) => [name, offset]))
    for (const name of feature.pooled) offsets.set(name, feature.levels.length)
    offsetsByFeature.set(feature, offsets)
  }
  return offsets.get(level) ?? -1
}

export const scalings = ['standard', 'minmax', 'none'] as const

export type Scaling = (typeof scalings)[number]
