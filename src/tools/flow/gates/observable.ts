// No program can tell whether prose is testable. These only catch the plain cases at either end.

const OBSERVABLE =
  /`|\d|\w[./]\w|\b(pass|fail|return|print|show|display|exist|contain|exit|respond|reject|accept|throw|raise|log|list|assert|cover|create|write|output|emit|match|equal|appear)(s|es|d|ed)?\b/i;
const OPINION =
  /\b((looks?|feels?|seems?|is|are) (good|fine|right|nice|ok|okay|correct|complete|done|ready|clean)|works?( (well|fine|correctly|properly|as expected))?\W*$|improve[sd]?|better|cleaner|nicer|faster|happy|high[- ]quality|good enough)\b|^\W*(done|complete[d]?|finished|implemented|tbd|todo)\W*$/i;

export const isObservable = (text: string): boolean => OBSERVABLE.test(text);

export const isOpinion = (text: string): boolean => OPINION.test(text) && !isObservable(text);
