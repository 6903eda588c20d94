import { inspectLibrary } from '../../store/open'
import type { Jobs } from '../job-types'

export const libraryJobs = {
  'internal.checkLibrary': ({ path }: { path: string }) => inspectLibrary(path, true)
} satisfies Jobs
