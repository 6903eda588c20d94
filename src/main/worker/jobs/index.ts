import { libraryJobs } from './library'

/** All that a utility process can do, from one file for each feature. */
export const jobs = {
  ...libraryJobs
}

export type JobName = keyof typeof jobs
export type JobInput<Name extends JobName> = Parameters<(typeof jobs)[Name]>[0]
export type JobOutput<Name extends JobName> = Awaited<ReturnType<(typeof jobs)[Name]>>
