// The syntax of models and property files in the PRISM language, as its manual describes them.
//
// `PrismReader` reads one `modelPart` or `propertyPart` at a time. It retypes two kinds of token:
// in a model the operators of properties, such as `P` and `F`, are ordinary names, and in a
// property `T` is an operator only where it starts a query.
//
// Some constructs are here only so that the checker can refuse them by name.
grammar Prism;

tokens { TIME }

modelPart
  : MODEL_TYPE                                                      # typePart
  | definition                                                      # definitionPart
  | 'global' variable                                               # globalPart
  | 'module' name variable* command* ENDMODULE                      # modulePart
  | 'module' name '=' name '[' renaming (',' renaming)* ']' ENDMODULE # renamedPart
  | 'rewards' STRING? rewardItem* 'endrewards'                      # rewardsPart
  | 'init' expression 'endinit'                                     # initPart
  | 'system' process 'endsystem'                                    # systemPart
  ;

propertyPart : definition | (STRING ':')? expression ';'* ;

definition
  : 'const' type=('int' | 'double' | 'bool' | 'rate' | 'prob')? name ('=' expression)? ';' # constant
  | type=('rate' | 'prob') name ('=' expression)? ';'                                      # oldConstant
  | 'formula' name '=' expression ';'                                                      # formula
  | 'label' STRING '=' expression ';'                                                      # label
  ;

variable
  : name ':' ('[' low=expression '..' high=expression ']' | type=('bool' | 'int'))
    ('init' initial=expression)? ';'
  ;

command    : '[' name? ']' expression '->' (update | branch ('+' branch)*) ';' ;
branch     : (expression | '[' expression ',' expression ']') ':' update ;
update     : TRUE | assignment ('&' assignment)* ;
assignment : '(' name '\'' '=' expression ')' ;
renaming   : name '=' name ;
rewardItem : (bracket='[' name? ']')? expression ':' expression ';' ;

process
  : process '/' '{' name (',' name)* '}'                              # hiding
  | process '{' name '<' '-' name (',' name '<' '-' name)* '}'        # relabelling
  | process (op='||' | op='|||' | op='|' '[' name (',' name)* ']' '|') process # parallel
  | '(' process ')'                                                   # processGroup
  | name                                                              # moduleName
  ;

// From the tightest to the loosest.
expression
  : value=(NUMBER | TRUE | FALSE | STRING)                                    # literal
  | function=(FUNCTION | EXTREME) '(' expression (',' expression)* ')'        # call
  | name                                                                      # reference
  | '(' path ')'                                                              # group
  | 'func' '(' name (',' expression)+ ')'                                     # oldCall
  | 'filter' '(' (name | symbol=('+' | '&' | '|')) ',' expression (',' expression)? ')' # filter
  | operator=(P | S | TIME) question '[' path oldFilter? ']'                  # query
  | operator=R structure? question '[' rewardPath oldFilter? ']'              # rewardQuery
  | QUANTIFIER '[' path ']'                                                   # quantified
  | op='-' expression                                                         # prefix
  | expression op='^' expression                                              # infix
  | expression op=('*' | '/') expression                                      # infix
  | expression op=('+' | '-') expression                                      # infix
  | expression op=('<' | '<=' | '>=' | '>') expression                        # infix
  | expression op=('=' | '!=') expression                                     # infix
  | op='!' expression                                                         # prefix
  | expression op='&' expression                                              # infix
  | expression op='|' expression                                              # infix
  | expression op='<=>' expression                                            # infix
  | <assoc=right> expression op='=>' expression                               # infix
  | <assoc=right> expression '?' expression ':' expression                    # conditional
  | TEMPORAL limits? expression                                               # temporal
  ;

path  : expression until* ;
until : op=(UNTIL | R) limits? expression ;

rewardPath
  : CUMULATIVE ('<=' expression)?   # cumulative
  | INSTANT '=' expression          # instantaneous
  | S                               # longRun
  | path                            # reachability
  ;

question  : EXTREME? ('=' '?' | relation expression) ;
relation  : '<' | '<=' | '>=' | '>' ;
structure : '{' expression '}' ;
oldFilter : '{' expression '}' ('{' EXTREME '}')* ;

// A limit is on time, unless it names rewards or steps.
limits : structure? range | '^' '{' limit (',' limit)* '}' ;
limit  : (name structure? | structure)? range ;
range  : (relation | '=') expression | '[' expression ',' expression ']' ;

name : NAME | FUNCTION | EXTREME ;

MODEL_TYPE : 'dtmc' | 'probabilistic' | 'ctmc' | 'stochastic' | 'mdp' | 'nondeterministic' ;
NOT_READ   : 'pta' | 'pomdp' | 'popta' | 'clock' | 'invariant' | 'observable' | 'observables' | '<<' ;
ENDMODULE  : 'endmodule' ;
TRUE       : 'true' ;
FALSE      : 'false' ;
EXTREME    : 'min' | 'max' ;
FUNCTION   : 'floor' | 'ceil' | 'round' | 'pow' | 'mod' | 'log' | 'multi' ;

// The operators of properties, from P to INSTANT.
P          : 'P' ('min' | 'max')? ;
R          : 'R' ('min' | 'max')? ;
S          : 'S' ;
QUANTIFIER : 'A' | 'E' ;
TEMPORAL   : 'X' | 'F' | 'G' ;
UNTIL      : 'U' | 'W' ;
CUMULATIVE : 'C' ;
INSTANT    : 'I' ;

SEMICOLON : ';' ;
NAME      : [A-Za-z_] [A-Za-z0-9_]* ;
NUMBER    : ([0-9]* '.')? [0-9]+ ([eE] [-+]? [0-9]+)? ;
STRING    : '"' ~["\r\n]* '"' ;
COMMENT   : '//' ~[\r\n]* -> skip ;
SPACE     : [ \t\r\n\f\u00A0]+ -> skip ;
STRAY     : . ;
