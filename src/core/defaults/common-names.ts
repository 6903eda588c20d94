/**
 * Common given names and family names of many countries, in lower case and without accents. Names that are also
 * everyday words are left out.
 */
export const commonNames: ReadonlySet<string> = new Set(
  `
  aaron abdul abigail adam adrian agnieszka ahmad ahmed aisha akira alan albert alberto alejandro alessandro alex alexander
  alexandra alexei alfred ali alice alicia alison amanda amelia amir amit amy ana anders andre andrea andreas andrew andrzej
  angela anil anita anja ann anna anne anthony antoine antonio arjun arthur ashley barbara beatriz ben benjamin bernard beth
  betty bob brandon brenda brian bruce bruno camila camille carl carla carlos carmen carol caroline catherine charles chiara
  chloe chris christina christine christoph christopher claire clara claudia cristina cynthia dan daniel daniela dave david
  deborah debra deepak denise dennis diana diane diego dieter dmitri donald donna dorothy douglas eduardo edward elena elizabeth
  ella ellen emily emma eric erik erin ethan eva evelyn fatima felix fernando fiona francesca francesco francisco francois fred
  gabriel gabriela gary george gerald giovanni giulia giuseppe gloria gregory hannah hans harold harry hassan helen helga henry
  hiroshi hugo ian ibrahim igor ines ingrid irene irina isabel isabella isabelle ivan jack jacob jacqueline jacques james jane
  janet jason javier jean jeff jeffrey jennifer jens jeremy jerry jessica jim joan joanna joao joe johan johann johannes john
  jonas jonathan jorge jose joseph joshua joyce juan judith judy julia julian julie jurgen justin karen karin karl katarzyna
  kate katherine kathleen katie keith kelly kenji kenneth kevin kimberly klaus krzysztof kyle larry lars laura lauren lea lena
  leo leon liam linda lisa louis louise luca lucas lucia lucy luis lukas luke manuel marc marco marek margaret maria marie
  mario marko markus marta martha martin martina mary matteo matthew matthias megan mehmet melissa mia michael michel michelle
  miguel mike mohamed mohammed monica monika muhammad mustafa nancy natalia natalie natasha nathan neha nicholas nicolas nicole
  nina noah nora olga oliver olivia omar oscar pablo pamela paolo patricia patrick paul paula pedro peter petra philip philippe
  pierre piotr pooja priya rachel rafael rahul raj ralph ravi raymond rebecca ricardo richard rita robert roberto roger ronald
  rosa ruth ryan sabine sally sam samantha samuel sandra sanjay sara sarah scott sean sebastian sergei sergio sharon shirley
  silvia simon sofia sophia sophie stefan stephanie stephen steve steven sunil susan susanne sven tatiana teresa thomas tim
  timothy tina tobias tom tomasz tony tyler ursula uwe valentina vanessa victor vincent vladimir walter wei william wolfgang
  yuki yusuf zoe
  adams allen alvarez anderson andersson bailey becker bennett bianchi campbell carter chen clark collins costa cruz davies
  davis diaz dubois edwards evans fernandez ferrari fischer flores garcia gomez gonzalez gupta gutierrez hansen harris hernandez
  hoffmann huang hughes ivanov jackson jansen jensen johansson johnson jones khan kim kowalski kumar lee lewis li liu lopez
  martinez meyer miller mitchell moore moreau morgan morris muller mueller murphy nelson nguyen nielsen novak nowak oliveira
  ortiz parker patel pereira perez peterson phillips ramirez reyes richter rivera roberts robinson rodriguez rogers romano rossi
  russo sanchez santos sato schmidt schneider schulz sharma silva singh smith stewart suzuki takahashi tanaka taylor thompson
  torres tran turner wagner walker wang watson weber williams wilson wong wright wu yang yilmaz zhang zhao
  `
    .trim()
    .split(/\s+/)
)
