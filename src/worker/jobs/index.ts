import { compareJobs } from './compare'
import { dataJobs } from './data'
import { exploreJobs } from './explore'
import { featuresJobs } from './features'
import { fitJobs } from './fit'
import { importJobs } from './import'
import { exportJobs } from './export'
import { libraryJobs } from './library'
import { scoresJobs } from './scores'
import { predictJobs } from './predict'
import { solverJobs } from './solver'
import { tuningJobs } from './tuning'
import { vectorJobs } from './vectors'
import { viewJobs } from './views'

/** All that a utility process can do, from one file for each feature. */
export const jobs = {
  ...compareJobs,
  ...dataJobs,
  ...exploreJobs,
  ...featuresJobs,
  ...fitJobs,
  ...importJobs,
  ...exportJobs,
  ...libraryJobs,
  ...scoresJobs,
  ...predictJobs,
  ...solverJobs,
  ...tuningJobs,
  ...vectorJobs,
  ...viewJobs
}

export type JobName = keyof typeof jobs
export type JobInput<Name extends JobName> = Parameters<(typeof jobs)[Name]>[0]
export type JobOutput<Name extends JobName> = Awaited<ReturnType<(typeof jobs)[Name]>>
