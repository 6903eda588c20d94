import { appHandlers } from './app'
import { exportHandlers } from './export'
import { libraryHandlers } from './library'
import { modelHandlers } from './models'

/** Main serves these endpoints itself. Any other endpoint goes to the job of the same name. */
export const handlers = { ...appHandlers, ...exportHandlers, ...libraryHandlers, ...modelHandlers }
