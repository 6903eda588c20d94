import credits from '../../resources/samples/credits.json'

export interface SampleEntry {
  /** The file's name in resources/samples. */
  name: string
  description: string
  credit: string
}

export const samples: SampleEntry[] = credits
