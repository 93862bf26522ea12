export const PLUGIN = 'ask-powerful'
export const TOOL = 'ask_powerful_model'
