import { appHandlers } from './app'
import { exportHandlers } from './export'
import { libraryHandlers } from './library'
import { modelHandlers } from './models'

/** The endpoints that main serves itself, from one file for each feature. Any other goes to the job of its name. */
export const handlers = { ...appHandlers, ...exportHandlers, ...libraryHandlers, ...modelHandlers }
