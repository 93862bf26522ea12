export const PLUGIN = 'skill-actions'
export const COMMAND = 'skills'
export const TOOL = 'skill_run'
