import { bestJobs } from './best'
import { compareJobs } from './compare'
import { dataJobs } from './data'
import { exploreJobs } from './explore'
import { exportJobs } from './export'
import { featuresJobs } from './features'
import { fitJobs } from './fit'
import { labelJobs } from './labels'
import { libraryJobs } from './library'
import { predictJobs } from './predict'
import { runJobs } from './runs'
import { scoresJobs } from './scores'
import { solverJobs } from './solver'
import { stepJobs } from './steps'
import { tuningJobs } from './tuning'
import { updateJobs } from './update'
import { vectorJobs } from './vectors'
import { viewJobs } from './views'

/** All that a utility process can do, from one file for each feature. */
export const jobs = {
  ...compareJobs,
  ...dataJobs,
  ...exploreJobs,
  ...featuresJobs,
  ...fitJobs,
  ...stepJobs,
  ...updateJobs,
  ...exportJobs,
  ...libraryJobs,
  ...scoresJobs,
  ...predictJobs,
  ...runJobs,
  ...labelJobs,
  ...solverJobs,
  ...tuningJobs,
  ...bestJobs,
  ...vectorJobs,
  ...viewJobs
}

export type JobName = keyof typeof jobs
export type JobInput<Name extends JobName> = Parameters<(typeof jobs)[Name]>[0]
export type JobOutput<Name extends JobName> = Awaited<ReturnType<(typeof jobs)[Name]>>
